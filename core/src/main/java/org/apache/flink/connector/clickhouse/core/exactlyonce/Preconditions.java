package org.apache.flink.connector.clickhouse.core.exactlyonce;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.connector.clickhouse.core.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.error.ConnectorException;
import org.apache.flink.connector.clickhouse.core.schema.Column;
import org.apache.flink.connector.clickhouse.core.schema.DistributedTable;
import org.apache.flink.connector.clickhouse.core.schema.Expressions;
import org.apache.flink.connector.clickhouse.core.schema.Queries;
import org.apache.flink.connector.clickhouse.core.schema.Shard;
import org.apache.flink.connector.clickhouse.core.schema.Sql;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.transport.Connection;
import org.apache.flink.connector.clickhouse.core.transport.RequestException;
import org.apache.flink.connector.clickhouse.core.transport.ServerErrors;
import org.apache.flink.connector.clickhouse.core.type.SqlText;

/** Refuses a table on which a retried batch could be stored twice, and says what mends it. */
public final class Preconditions {
    private Preconditions() {}

    /** @param written the columns that the inserts name */
    public static void check(Destination destination, Collection<String> written) {
        destination.replicas().call(Connection::serverSettings).requireDeduplication();
        Stores stores = readStores(destination);
        List<String> faults = new ArrayList<>();
        for (Store store : stores.all) {
            checkWindow(store, faults);
            checkReplicas(destination.replicas(), store, faults);
            checkKey(store.table, "partition", store.table.engine().partitionKey(), store.viewQuery, written, faults);
        }
        stores.distributed.forEach((table, viewQuery) ->
                checkKey(table, "sharding", new DistributedTable(table).shardingKey(), viewQuery, written, faults));
        if (!faults.isEmpty()) {
            throw new ConnectorException(
                    "Cannot write to " + destination.name() + " exactly once:\n- " + String.join("\n- ", faults));
        }
    }

    /** Also asks all that settling a batch will, so that a missing grant shows now and not in an outage. */
    private static Stores readStores(Destination destination) {
        try {
            Stores stores = Stores.behind(destination);
            destination
                    .replicas()
                    .call(server -> Mark.take(server, destination.schema().name(), stores));
            stores.droppedRepeats(destination.replicas());
            return stores;
        } catch (RequestException e) {
            if (e.code() != ServerErrors.ACCESS_DENIED) {
                throw e;
            }
            throw new ConnectorException(
                    "Cannot write to " + destination.name() + " exactly once: the user needs SELECT on system.parts,"
                            + " system.events and system.merge_tree_settings, and for a Distributed table REMOTE and SELECT on system.*. "
                            + e.getMessage(),
                    e);
        }
    }

    private static void checkWindow(Store store, List<String> faults) {
        TableSchema table = store.table;
        String which = table.name() + (store.viewQuery.isEmpty() ? "" : ", the target of a materialized view,");
        if (!table.engine().isMergeTree()) {
            faults.add(which + " has the engine " + table.engine().name()
                    + ", which cannot drop a repeated insert. Use a MergeTree engine.");
        } else if (store.window == 0) {
            String onCluster = store.via == null ? "" : " ON CLUSTER " + Sql.literal(store.via.cluster());
            faults.add(which + " has no deduplication window. Run: ALTER TABLE "
                    + table.name().quoted() + onCluster + " MODIFY SETTING "
                    + table.engine().windowSetting() + " = 10000");
        }
    }

    private static void checkReplicas(Queries server, Store store, List<String> faults) {
        DistributedTable via = store.via;
        if (via != null
                && !store.table.engine().isReplicated()
                && Shard.allOf(server, Shard.expandMacros(server, via.cluster())).stream()
                        .anyMatch(shard ->
                                shard.replicatesItself() && shard.hosts().size() > 1)) {
            faults.add(
                    store.table.name() + " is not replicated, but internal_replication lets a retry go to any replica"
                            + " of its shard. Use a replicated engine.");
        }
    }

    /** A token counts within one partition of one shard, so a retry must put each row where the first attempt did. */
    private static void checkKey(
            TableSchema table,
            String kind,
            String key,
            String viewQuery,
            Collection<String> written,
            List<String> faults) {
        String fault = "The " + kind + " key of " + table.name() + ", " + key + ", does not follow from the row";
        if (Expressions.changes(key)) {
            faults.add(fault + ". Create the table with a key that does, such as a hash of an id.");
            return;
        }
        Set<Column> seen = new HashSet<>();
        Deque<Column> open = new ArrayDeque<>(Expressions.columnsIn(key, table));
        while (!open.isEmpty()) {
            Column column = open.remove();
            if (!seen.add(column)) {
                continue;
            }
            boolean given = column.isWritable()
                    && (viewQuery.isEmpty()
                            ? written.contains(column.name())
                            : Expressions.columnsIn(viewQuery, table).contains(column));
            if (given && isChangingAlias(viewQuery, column)) {
                faults.add(fault + ": a materialized view computes " + column.name()
                        + " anew on each attempt. Have the view take it from the inserted row.");
            } else if (!given && Expressions.changes(column.defaultExpression())) {
                faults.add(fault + ": the server fills in " + column.name() + " with " + column.defaultExpression()
                        + ". Give the records a field for it"
                        + (column.isWritable()
                                ? "."
                                : ", and run: ALTER TABLE " + table.name().quoted() + " MODIFY COLUMN "
                                        + Sql.identifier(column.name()) + " REMOVE " + column.defaultKind()));
            } else if (!given) {
                open.addAll(Expressions.columnsIn(column.defaultExpression(), table));
            }
        }
    }

    private static boolean isChangingAlias(String select, Column column) {
        if (select.isEmpty()) {
            return false;
        }
        return SqlText.arguments("(" + select + ")").stream()
                .map(item -> item.split(" FROM ", 2)[0])
                .anyMatch(item ->
                        (item.endsWith(" AS " + column.name()) || item.endsWith(" AS " + Sql.identifier(column.name())))
                                && Expressions.changes(item));
    }
}
