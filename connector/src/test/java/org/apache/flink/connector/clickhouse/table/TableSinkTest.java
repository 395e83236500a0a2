package org.apache.flink.connector.clickhouse.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableSinkTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private final StreamExecutionEnvironment env = Flink.env();
    private final StreamTableEnvironment sql = StreamTableEnvironment.create(env);

    private String declare(String clickHouseColumns, String flinkColumns, String... options) {
        String table = db.createTable("(" + clickHouseColumns
                + ") ENGINE = MergeTree ORDER BY tuple() SETTINGS non_replicated_deduplication_window = 100");
        sql.executeSql("CREATE TABLE t (" + flinkColumns + ")" + Tables.with(db, table, options));
        return table;
    }

    @Test
    void writesInBatchModeExactlyOnce(@TempDir Path staging) throws Exception {
        String table = db.createTable(
                "(id UInt32, user_name LowCardinality(String)) ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 100");
        TableEnvironment batch = Tables.env("execution.runtime-mode", "batch");
        batch.executeSql("CREATE TABLE t (id INT, userName STRING)"
                + Tables.with(
                        db,
                        table,
                        "'sink.parallelism' = '2'",
                        "'sink.delivery-guarantee' = 'exactly-once'",
                        "'sink.staging-path' = '" + staging.toUri() + "'",
                        "'compression' = 'zstd'",
                        "'clickhouse.server.insert_quorum' = '0'",
                        "'sink.batch-size' = '1'"));
        batch.executeSql("INSERT INTO t VALUES (1, 'ann'), (2, 'zoë')").await();

        assertThat(db.rows("SELECT * FROM " + table + " ORDER BY id")).containsExactly("1\tann", "2\tzoë");
    }

    @Test
    void writesEverydayTypes() throws Exception {
        String[][] cases = {
            {"Bool", "BOOLEAN", "TRUE", "true"},
            {"UInt64", "DECIMAL(20, 0)", "CAST('18446744073709551615' AS DECIMAL(20, 0))", "18446744073709551615"},
            {
                "DateTime64(3, 'Asia/Tokyo')",
                "TIMESTAMP(6)",
                "TIMESTAMP '1969-12-31 23:59:59.999999'",
                "1969-12-31 23:59:59.999"
            },
            {"DateTime64(3, 'UTC')", "TIMESTAMP_LTZ(3)", "TO_TIMESTAMP_LTZ(1500, 3)", "1970-01-01 00:00:01.500"},
            {"Time64(3)", "TIME(3)", "TIME '09:30:00'", "09:30:00.000"},
            {"Enum8('on' = 1, 'off' = 2)", "STRING", "'off'", "off"},
            {"UUID", "STRING", "'00000000-0000-4000-8000-000000000001'", "00000000-0000-4000-8000-000000000001"},
            {"IPv6", "STRING", "'2001:db8::1'", "2001:db8::1"},
            {"JSON", "STRING", "'{\"a\": 1}'", "{\"a\":1}"},
            {"JSON", "ROW<a INT, b ARRAY<STRING>>", "ROW(1, ARRAY['x'])", "{\"a\":1,\"b\":[\"x\"]}"},
            {"Tuple(b String, c Nullable(Int8), a Int8)", "ROW<a INT, b STRING>", "ROW(1, 'x')", "('x',NULL,1)"},
            {"Map(String, UInt8)", "MAP<STRING, INT>", "MAP['k', 1]", "{'k':1}"},
            {"Polygon", "ARRAY<ARRAY<ROW<x DOUBLE, y DOUBLE>>>", "ARRAY[ARRAY[ROW(1e0, 2e0)]]", "[[(1,2)]]"},
            {"Variant(Array(Int32), String)", "ARRAY<INT>", "ARRAY[1, 2]", "[1,2]"},
            {"Nested(a Int8, b String)", "ARRAY<ROW<a INT, b STRING>>", "ARRAY[ROW(1, 'x')]", "[1]\t['x']"},
            {"Int8 DEFAULT 7", "INT", "CAST(NULL AS INT)", "7"},
            {"Array(Int8)", "ARRAY<INT>", "CAST(NULL AS ARRAY<INT>)", "[]"}
        };
        IntFunction<String> columns = part -> IntStream.range(0, cases.length)
                .mapToObj(i -> "c" + i + " " + cases[i][part])
                .collect(Collectors.joining(", "));
        String table = declare(columns.apply(0), columns.apply(1));
        sql.executeSql("INSERT INTO t SELECT "
                        + Stream.of(cases).map(each -> each[2]).collect(Collectors.joining(", ")))
                .await();

        assertThat(db.query("SELECT * FROM " + table + " FORMAT TSVRaw"))
                .isEqualTo(Stream.of(cases).map(each -> each[3]).collect(Collectors.joining("\t")));
    }

    @Test
    void writesVariants() throws Exception {
        assumeTrue(
                Stream.of(LogicalTypeRoot.values()).anyMatch(root -> root.name().equals("VARIANT")),
                "Flink 2.1 or later");
        String table = declare(
                "j JSON, s String, d Dynamic, n UInt8, a Array(Dynamic), m Map(String, Array(Int8)), z Nullable(String)",
                "j VARIANT, s VARIANT, d VARIANT, n VARIANT, a ARRAY<VARIANT>, m VARIANT, z VARIANT");
        sql.executeSql("""
                INSERT INTO t SELECT PARSE_JSON(o), PARSE_JSON('"x"'), PARSE_JSON('1.25'), PARSE_JSON('200'),
                    ARRAY[PARSE_JSON('true'), PARSE_JSON('"x"')], PARSE_JSON(o), PARSE_JSON('null')
                FROM (VALUES ('{"a": [1, 2]}')) AS v (o)""").await();

        assertThat(db.query("SELECT * FROM " + table + " FORMAT TSVRaw"))
                .isEqualTo("{\"a\":[1,2]}\t\"x\"\t1.25\t200\t[true,'x']\t{'a':[1,2]}\t\\N");
    }

    @Test
    void aColumnListLeavesTheOtherColumnsToTheServer() throws Exception {
        String table = declare(
                "a Int32, b String DEFAULT 'x', c Nullable(Int8) DEFAULT 7, d Int32", "a INT, b STRING, c INT, d INT");
        sql.executeSql("INSERT INTO t (d, a, c) VALUES (4, 1, 3)").await();
        assertThat(db.query("SELECT * FROM " + table)).isEqualTo("1\tx\t3\t4");

        if (TargetColumns.areTold()) {
            sql.createStatementSet()
                    .addInsertSql("INSERT INTO t (a) VALUES (2)")
                    .addInsertSql("INSERT INTO t (a, c) VALUES (3, 0)")
                    .execute()
                    .await();
            assertThat(db.rows("SELECT * FROM " + table + " WHERE a > 1 ORDER BY a"))
                    .containsExactly("2\tx\t7\t0", "3\tx\t0\t0");
        } else {
            assertThat(failure("INSERT INTO t (a) VALUES (2)")).contains("null to column d", TargetColumns.NULL_HINT);
        }
    }

    @Test
    void divertsBadRows() throws Exception {
        String table = declare(
                "id UInt8, at DateTime, tags Array(String)",
                "id INT, `at` TIMESTAMP(0), tags ARRAY<STRING>",
                "'sink.dead-letter.table' = 'rejects'");
        sql.executeSql(
                        "INSERT INTO t SELECT id, TIMESTAMP '2024-01-02 03:04:05', ARRAY['a'] FROM (VALUES (1), (300)) AS v (id)")
                .await();

        assertThat(db.query("SELECT id FROM " + table)).isEqualTo("1");
        assertThat(db.query("SELECT * FROM rejects FORMAT TSVRaw"))
                .contains("the range is 0 to 255", "{\"id\":300,\"at\":\"2024-01-02T03:04:05\",\"tags\":[\"a\"]}");
    }

    @Test
    void takesTheOptionNamesOfTheCommunityConnector() throws Exception {
        String table = db.createTable("(a Int32) ENGINE = Memory");
        try (FaultProxy proxy = FaultProxy.start(db)) {
            sql.executeSql("""
                    CREATE TABLE t (a INT) WITH ('connector' = 'clickhouse', 'url' = '%s', 'username' = '%s',
                      'password' = '%s', 'database-name' = '%s', 'table-name' = '%s', 'sink.batch-size' = '1',
                      'sink.flush-interval' = '1 h', 'sink.max-retries' = '3', 'sink.parallelism' = '1')""".formatted(
                            proxy.url().replace("http:", "jdbc:ch:"), db.username(), db.password(), db.name(), table));
            sql.executeSql("INSERT INTO t VALUES (1), (2)").await();

            assertThat(proxy.inserts()).hasSize(2);
        }
        assertThat(db.rows("SELECT a FROM " + table + " ORDER BY a")).containsExactly("1", "2");
    }

    @Test
    void listsEveryMismatchAtPlanning() {
        declare("a Int32, b Array(Int8), d DateTime", "a ARRAY<INT>, b ARRAY<DATE>, c INT, d TIME");

        assertThatThrownBy(
                        () -> sql.explainSql("INSERT INTO t SELECT ARRAY[1], ARRAY[CURRENT_DATE], 1, TIME '09:30:00'"))
                .isInstanceOf(ValidationException.class)
                .hasMessageContainingAll(
                        "field a (ARRAY<INT>)", "field b (ARRAY<DATE>)", "field c has no column", "field d (TIME");
    }

    @Test
    void checksAtStartWhatThePlannerCannotReach() {
        String table = db.createTable("(a Int32) ENGINE = Memory");
        try (FaultProxy proxy = FaultProxy.start(db)) {
            sql.executeSql("CREATE TABLE t (b INT)" + Tables.with(db, table).replace(db.url(), proxy.url()));
            proxy.refuseConnections();
            sql.createStatementSet().addInsertSql("INSERT INTO t VALUES (1)").attachAsDataStream();
            proxy.acceptConnections();

            assertThat(Flink.failureOf(env::execute)).contains("JobExecutionException", "field b has no column");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'pasword' = 'hunter2' | pasword",
                "'password' = 'hunter2', 'sink.max-retries' = 'many' | sink.max-retries",
                "'url' = 'http://me:hunter2@127.0.0.1:1' | holds credentials"
            })
    void refusesBadOptionsWithoutShowingThePassword(String options, String reason) {
        String url = options.contains("'url'") ? "" : "'url' = '" + db.url() + "', ";
        sql.executeSql(
                "CREATE TABLE t (a INT) WITH ('connector' = 'clickhouse', 'table' = 't', " + url + options + ")");

        assertThat(failure("INSERT INTO t VALUES (1)")).contains(reason).doesNotContain("hunter2");
    }

    @Test
    void thePlanShowsNoPassword() {
        declare("a Int32", "a INT");

        assertThat(sql.explainSql("INSERT INTO t VALUES (1)", ExplainDetail.JSON_EXECUTION_PLAN))
                .contains("Writer")
                .doesNotContain(db.password());
    }

    private String failure(String insert) {
        return Flink.failureOf(() -> {
            sql.executeSql(insert).await();
            return null;
        });
    }
}
