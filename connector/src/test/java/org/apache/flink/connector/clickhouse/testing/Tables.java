package org.apache.flink.connector.clickhouse.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flinkhouse.testkit.TestDatabase;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Declares a test's ClickHouse tables in Flink SQL. */
public final class Tables {
    private Tables() {}

    /** Runs on the shared MiniCluster, with the settings of {@link Flink#env}. */
    public static StreamTableEnvironment env(String... keysAndValues) {
        return StreamTableEnvironment.create(Flink.env(keysAndValues));
    }

    /** The same in batch mode. */
    public static StreamTableEnvironment batchEnv(String... keysAndValues) {
        return StreamTableEnvironment.create(
                Flink.env(Stream.concat(Stream.of("execution.runtime-mode", "batch"), Stream.of(keysAndValues))
                        .toArray(String[]::new)),
                EnvironmentSettings.inBatchMode());
    }

    /** Skips a test of TRUNCATE TABLE, REPLACE TABLE or another statement that came with Flink 1.18. */
    public static void assumeFlink118() {
        assumeTrue(!EnvironmentInformation.getVersion().startsWith("1.17"), "Flink 1.17 lacks the statement.");
    }

    /** The WITH clause of a table; each of {@code more} is one {@code 'key' = 'value'}. */
    public static String with(TestDatabase db, String table, String... more) {
        return " WITH ('connector' = 'clickhouse', 'url' = '%s', 'username' = '%s', 'password' = '%s', 'database' = '%s', 'table' = '%s'%s)"
                .formatted(
                        db.url(),
                        db.username(),
                        db.password(),
                        db.name(),
                        table,
                        Stream.of(more).map(option -> ", " + option).collect(Collectors.joining()));
    }
}
