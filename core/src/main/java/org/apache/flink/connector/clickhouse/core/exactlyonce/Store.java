package org.apache.flink.connector.clickhouse.core.exactlyonce;

import org.apache.flink.connector.clickhouse.core.schema.DistributedTable;
import org.apache.flink.connector.clickhouse.core.schema.Queries;
import org.apache.flink.connector.clickhouse.core.schema.Sql;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** A table that keeps rows of an insert, and the reach of its memory for tokens. */
final class Store {
    final TableSchema table;
    /** The Distributed table behind which this one lies, if any. */
    final @Nullable DistributedTable via;
    /** The SELECT of the materialized view that fills the table; empty if the insert does. */
    final String viewQuery;
    /** The number of parts whose tokens the table remembers. */
    final long window;

    final long windowSeconds;

    Store(Queries server, TableSchema table, @Nullable DistributedTable via, String viewQuery) {
        this.table = table;
        this.via = via;
        this.viewQuery = viewQuery;
        boolean replicated = table.engine().isReplicated();
        this.window =
                table.engine().isMergeTree() ? setting(server, table.engine().windowSetting()) : 0;
        this.windowSeconds = replicated ? setting(server, "replicated_deduplication_window_seconds") : Long.MAX_VALUE;
    }

    private long setting(Queries server, String name) {
        return table.engine()
                .setting(name)
                .orElseGet(() -> Long.parseLong(server.queryValue("SELECT value FROM "
                        + server.systemTable("merge_tree_settings") + " WHERE name = " + Sql.literal(name))));
    }

    /** The servers that hold this table. */
    Queries servers(Queries initiator) {
        if (via == null) {
            return initiator;
        }
        // With no Keeper, each replica has tokens and crashes of its own.
        return table.engine().isReplicated() ? via.shards(initiator, false) : via.replicas(initiator);
    }

    /** An expression that rises by at least one for each part that any writer inserts. */
    String partCounter(Queries initiator) {
        // Keeper numbers the blocks of each partition; a plain table numbers them all in one series.
        String series = (via == null ? "'' " : "_shard_num") + (table.engine().isReplicated() ? ", partition_id" : "");
        return "(SELECT sum(last + 1) FROM (SELECT max(max_block_number) AS last FROM "
                + servers(initiator).systemTable("parts") + " WHERE "
                + table.name().filter("table") + " GROUP BY " + series + "))";
    }
}
