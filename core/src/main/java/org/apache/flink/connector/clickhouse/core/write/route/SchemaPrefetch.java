package org.apache.flink.connector.clickhouse.core.write.route;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.core.server.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.core.server.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.server.transport.Connection;
import org.apache.flink.connector.clickhouse.core.server.transport.Replicas;
import org.apache.flink.connector.clickhouse.exception.ConnectorException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * When records name many new tables at once, as after a start, reads the database's other tables along with the next
 * one. Two queries for each would hold up the stream for seconds.
 */
final class SchemaPrefetch {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaPrefetch.class);

    /** Reading so many tables one by one costs about as much as reading a group. */
    private static final int BURST = 8;

    private static final long BURST_NANOS = TimeUnit.SECONDS.toNanos(10);

    // Keeps the query below the server's max_query_size.
    private static final int MOST_TABLES = 500;

    /** The age up to which an insert relies on a schema. */
    private static final long LIFETIME_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Replicas servers;
    private final Deque<Long> readAloneAtNanos = new ArrayDeque<>();
    private final Map<TableName, TableSchema> ahead = new HashMap<>();
    private long readAheadAtNanos;

    SchemaPrefetch(Replicas servers) {
        this.servers = servers;
    }

    /** The table as it was within the last second; null if the caller is to read it. */
    @Nullable
    TableSchema take(TableName table, Set<TableName> open) {
        long now = System.nanoTime();
        if (now - readAheadAtNanos > LIFETIME_NANOS) {
            ahead.clear();
        }
        readAloneAtNanos.removeIf(time -> now - time > BURST_NANOS);
        if (ahead.isEmpty() && readAloneAtNanos.size() >= BURST) {
            readAloneAtNanos.clear();
            readAhead(table.database(), open);
            readAheadAtNanos = System.nanoTime();
        }
        TableSchema known = ahead.remove(table);
        if (known == null) {
            readAloneAtNanos.add(now);
        }
        return known;
    }

    /** Tries once, since a table that the job never writes must not stop it. */
    private void readAhead(String database, Set<TableName> open) {
        try {
            Connection server = servers.pick();
            List<TableName> others = SchemaReader.tablesOf(server, database).stream()
                    .map(name -> new TableName(database, name))
                    .filter(name -> !open.contains(name))
                    .limit(MOST_TABLES)
                    .collect(Collectors.toList());
            ahead.putAll(SchemaReader.readAll(server, others));
        } catch (ConnectorException | IllegalArgumentException e) {
            LOG.debug("Cannot read the tables of {} together.", database, e);
        }
    }
}
