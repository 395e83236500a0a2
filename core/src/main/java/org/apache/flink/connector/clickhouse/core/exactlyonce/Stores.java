package org.apache.flink.connector.clickhouse.core.exactlyonce;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.core.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.error.ConnectorException;
import org.apache.flink.connector.clickhouse.core.schema.DistributedTable;
import org.apache.flink.connector.clickhouse.core.schema.Queries;
import org.apache.flink.connector.clickhouse.core.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.schema.Views;
import org.jspecify.annotations.Nullable;

/** Every table that an insert reaches, through Distributed tables and materialized views. */
public final class Stores {
    private static final int MAX_DEPTH = 32;

    /** The insert's own table comes first, and each table before those that it fills. */
    final List<Store> reached = new ArrayList<>();

    private Stores() {}

    public static Stores behind(Destination destination) {
        return behind(destination.replicas(), destination.schema());
    }

    static Stores behind(Queries server, TableSchema table) {
        Stores stores = new Stores();
        stores.visit(server, table, null, "", null, 0);
        return stores;
    }

    private void visit(
            Queries initiator,
            TableSchema table,
            @Nullable Store source,
            String viewQuery,
            @Nullable DistributedTable via,
            int depth) {
        if (depth > MAX_DEPTH) {
            throw new ConnectorException("Exactly-once cannot follow more than " + MAX_DEPTH
                    + " views or Distributed tables in a row, as at " + table.name() + ".");
        }
        Queries server = via == null ? initiator : via.shards(initiator, true);
        List<Views.View> views = Views.of(server, table.name());
        Store store = new Store(
                server,
                table,
                source,
                viewQuery,
                via,
                views.stream().map(Views.View::name).collect(Collectors.toSet()));
        reached.add(store);
        if (table.engine().isDistributed()) {
            DistributedTable next = new DistributedTable(table);
            TableSchema local = SchemaReader.read(next.shards(initiator, true), next.localTable());
            visit(initiator, local, store, "", next, depth + 1);
        }
        for (Views.View view : views) {
            visit(initiator, SchemaReader.read(server, view.target()), store, view.query(), via, depth + 1);
        }
    }

    Store first() {
        return reached.get(0);
    }

    /** The tables that keep rows. */
    List<Store> all() {
        return reached.stream().filter(Store::keepsRows).collect(Collectors.toList());
    }

    /** Whether the servers share their memory of tokens, so that a retry may go to any of them. */
    boolean shareTokens() {
        return all().stream().noneMatch(Store::isOnOneServer);
    }

    /** A hash of the queries of the views that fill a table. */
    int viewQueriesInto(Store target) {
        return reached.stream()
                .filter(store -> store.name().equals(target.name()))
                .mapToInt(store -> store.viewQuery.hashCode())
                .sum();
    }
}
