package org.apache.flink.connector.clickhouse.core.exactlyonce;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.core.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.delivery.Uptime;
import org.apache.flink.connector.clickhouse.core.error.ConnectorException;
import org.apache.flink.connector.clickhouse.core.schema.DistributedTable;
import org.apache.flink.connector.clickhouse.core.schema.Queries;
import org.apache.flink.connector.clickhouse.core.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.schema.Sql;
import org.apache.flink.connector.clickhouse.core.schema.TableName;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.type.SqlText;
import org.jspecify.annotations.Nullable;

/** Every table that an insert reaches, through Distributed tables and materialized views. */
public final class Stores {
    private static final String NAME = "(" + SqlText.QUOTED_NAME + "|\\w+)";
    private static final Pattern VIEW_TARGET =
            Pattern.compile("^CREATE MATERIALIZED VIEW " + NAME + "\\." + NAME + " TO " + NAME + "\\." + NAME);
    private static final int MAX_DEPTH = 32;

    final List<Store> all = new ArrayList<>();
    /** The Distributed tables on the way, each with the SELECT of the view that fills it. */
    final Map<TableSchema, String> distributed = new LinkedHashMap<>();

    private Stores() {}

    public static Stores behind(Destination destination) {
        return behind(destination.replicas(), destination.schema().name());
    }

    static Stores behind(Queries server, TableName table) {
        Stores stores = new Stores();
        stores.visit(server, SchemaReader.read(server, table), null, "", 0);
        return stores;
    }

    private void visit(
            Queries initiator, TableSchema table, @Nullable DistributedTable via, String viewQuery, int depth) {
        if (depth > MAX_DEPTH) {
            throw new ConnectorException("Exactly-once cannot follow more than " + MAX_DEPTH
                    + " views or Distributed tables in a row, as at " + table.name() + ".");
        }
        Queries server = via == null ? initiator : via.shards(initiator, true);
        if (table.engine().isDistributed()) {
            DistributedTable next = new DistributedTable(table);
            distributed.put(table, viewQuery);
            visit(
                    initiator,
                    SchemaReader.read(next.shards(initiator, true), next.localTable()),
                    next,
                    viewQuery,
                    depth + 1);
        } else if (!table.engine().name().equals("Null")) {
            all.add(new Store(server, table, via, viewQuery));
        }
        String tables = server.systemTable("tables");
        for (List<String> dependent : server.query(
                "SELECT d, t FROM " + tables + " ARRAY JOIN dependencies_database AS d, dependencies_table AS t WHERE "
                        + table.name().filter("name") + " ORDER BY d, t")) {
            TableName view = new TableName(dependent.get(0), dependent.get(1));
            List<List<String>> found = server.query("SELECT create_table_query, as_select, toString(uuid) FROM "
                    + tables + " WHERE " + view.filter("name"));
            if (found.isEmpty()) {
                throw new ConnectorException("Exactly-once has to check the materialized view " + view
                        + ", which this user cannot see. Run: GRANT SHOW TABLES, SHOW COLUMNS ON "
                        + Sql.identifier(view.database()) + ".* TO the user");
            }
            List<String> definition = found.get(0);
            visit(
                    initiator,
                    SchemaReader.read(server, targetOf(view, definition.get(0), definition.get(2))),
                    via,
                    definition.get(1),
                    depth + 1);
        }
    }

    private static TableName targetOf(TableName view, String createQuery, String uuid) {
        Matcher target = VIEW_TARGET.matcher(createQuery);
        if (target.find()) {
            return new TableName(SqlText.unquote(target.group(3)), SqlText.unquote(target.group(4)));
        }
        boolean hasUuid = !uuid.equals(new UUID(0, 0).toString());
        return new TableName(view.database(), hasUuid ? ".inner_id." + uuid : ".inner." + view.table());
    }

    /** Whether each part is stored on the server that takes the insert, and on no other, before it is acknowledged. */
    boolean areLocal() {
        return distributed.isEmpty() && withoutKeeper().count() == all.size();
    }

    /** Whether a server has restarted whose tables keep their tokens apart from their parts. */
    boolean restartedBetween(Mark before, Mark now, Queries initiator) {
        return withoutKeeper()
                .anyMatch(store -> TimeUnit.SECONDS.toMillis(Uptime.seconds(store.servers(initiator)))
                        < now.serverMillis - before.serverMillis);
    }

    /** Rises whenever one of those servers drops a part of anyone's insert as a repeat. */
    long droppedRepeats(Queries initiator) {
        return withoutKeeper()
                .map(store -> store.servers(initiator))
                .mapToLong(servers -> Long.parseLong(servers.queryValue("SELECT sum(value) FROM "
                        + servers.systemTable("events") + " WHERE event = 'DuplicatedInsertedBlocks'")))
                .sum();
    }

    private Stream<Store> withoutKeeper() {
        return all.stream().filter(store -> !store.table.engine().isReplicated());
    }

    /** Whether the servers share their memory of tokens, so that a retry may go to any of them. */
    boolean shareTokens() {
        return all.stream()
                .allMatch(store -> store.via != null || store.table.engine().isReplicated());
    }
}
