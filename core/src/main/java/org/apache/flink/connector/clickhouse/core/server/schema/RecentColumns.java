package org.apache.flink.connector.clickhouse.core.server.schema;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.core.type.Column;

/**
 * Looks whether tables still have their known columns. One query serves all that are being written, since a query for
 * each would add a quarter to the server's work. Thread-safe.
 */
public final class RecentColumns {
    private static final long IN_USE_NANOS = TimeUnit.MINUTES.toNanos(1);
    // Keeps the query well below the server's max_query_size.
    private static final int TABLES_PER_QUERY = 200;

    /** In the order of their last use, which is the order in which they will most likely be asked for again. */
    private final Map<TableName, Look> looks = new LinkedHashMap<>();

    private static final class Look {
        final TableSchema known;
        long usedAtNanos;
        OptionalLong unchangedAtNanos = OptionalLong.empty();

        Look(TableSchema known) {
            this.known = known;
        }

        boolean isAfter(long nanos) {
            return unchangedAtNanos.isPresent() && unchangedAtNanos.getAsLong() - nanos > 0;
        }
    }

    /** Has the next query cover a table that was just opened. */
    public synchronized void expect(TableSchema known) {
        Look look = new Look(known);
        look.usedAtNanos = System.nanoTime();
        looks.put(known.name(), look);
    }

    /** A {@link System#nanoTime} within {@code maxAge} at which the table had these columns; empty if they have changed. */
    public synchronized OptionalLong unchangedAt(TableSchema known, Duration maxAge, Queries server) {
        long now = System.nanoTime();
        long since = now - maxAge.toNanos();
        Look earlier = looks.remove(known.name());
        Look look = earlier != null && earlier.known == known ? earlier : new Look(known);
        look.usedAtNanos = now;
        if (!look.isAfter(since)) {
            String database = known.name().database();
            looks.values().removeIf(other -> now - other.usedAtNanos > IN_USE_NANOS);
            List<Look> due = Stream.concat(Stream.of(look), looks.values().stream())
                    .filter(each ->
                            !each.isAfter(since) && each.known.name().database().equals(database))
                    .limit(TABLES_PER_QUERY)
                    .collect(Collectors.toList());
            Map<String, List<Column>> read = SchemaReader.columnsOf(
                    server,
                    database,
                    Lists.transform(due, each -> each.known.name().table()));
            for (Look each : due) {
                boolean same =
                        each.known.columns().equals(read.get(each.known.name().table()));
                each.unchangedAtNanos = same ? OptionalLong.of(now) : OptionalLong.empty();
            }
        }
        looks.put(known.name(), look);
        return look.unchangedAtNanos;
    }
}
