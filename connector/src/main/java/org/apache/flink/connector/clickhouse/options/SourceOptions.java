package org.apache.flink.connector.clickhouse.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.time.Duration;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;

/** The options of scans and lookup joins. Lookups also take Flink's own {@code lookup.cache} options. */
@PublicEvolving
public final class SourceOptions {
    public static final ConfigOption<String> QUERY = key("scan.query")
            .stringType()
            .noDefaultValue()
            .withDescription("A ClickHouse SELECT whose result scans and lookups read in place of the table.");

    public static final ConfigOption<Boolean> DECIMAL_AGGREGATES = key("scan.decimal-aggregates")
            .booleanType()
            .defaultValue(false)
            .withDescription(
                    "Whether SQL also pushes aggregates down to a table that has a DECIMAL field. Flink then cannot plan the AVG of one.");

    public static final ConfigOption<Boolean> FLOAT_AGGREGATES = key("scan.float-aggregates")
            .booleanType()
            .defaultValue(false)
            .withDescription(
                    "Whether SQL also pushes down SUM, AVG, MIN and MAX of DOUBLE, whose result depends on the order of the rows.");

    public static final ConfigOption<Boolean> FINAL = key("scan.final")
            .booleanType()
            .defaultValue(true)
            .withDescription(
                    "Whether scans and lookups use FINAL on tables whose rows are replaced, collapsed or summed by merges.");

    public static final ConfigOption<Long> SPLIT_ROWS = key("scan.split-rows")
            .longType()
            .defaultValue(8_000_000L)
            .withDescription(
                    "About how many rows one split has at most. Splits are smaller if readers would be left idle.");

    public static final ConfigOption<Duration> IDLE_TIMEOUT = key("scan.idle-timeout")
            .durationType()
            .defaultValue(Duration.ofHours(1))
            .withDescription("How long the server may work on a split without sending any of it.");

    public static final ConfigOption<Duration> RETRY_TIMEOUT = key("scan.retry-timeout")
            .durationType()
            .defaultValue(Duration.ofMinutes(5))
            .withDescription("How long a lookup, or a scan that gets no further, is retried before the job fails.");

    public static final ConfigOption<Integer> LOOKUP_MAX_KEYS = key("lookup.batch.max-keys")
            .intType()
            .defaultValue(1000)
            .withDescription("The most keys in one lookup query.");

    public static final ConfigOption<Duration> LOOKUP_MAX_DELAY = key("lookup.batch.max-delay")
            .durationType()
            .defaultValue(Duration.ofMillis(5))
            .withDescription("The longest that a key waits for others to share its query.");

    public static final ConfigOption<Integer> LOOKUP_MAX_IN_FLIGHT = key("lookup.max-in-flight-requests")
            .intType()
            .defaultValue(2)
            .withDescription("The most lookup queries that one subtask has under way.");

    private SourceOptions() {}
}
