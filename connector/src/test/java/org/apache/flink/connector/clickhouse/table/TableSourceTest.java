package org.apache.flink.connector.clickhouse.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Results;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableSourceTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    @ParameterizedTest
    @ValueSource(strings = {"streaming", "batch"})
    void projectsFiltersLimitsAndCounts(String mode) throws Exception {
        String table = db.createTable(
                "(id UInt32, user_name String, state AggregateFunction(sum, Int8)) ENGINE = MergeTree ORDER BY id");
        db.execute("INSERT INTO " + table
                + " (id, user_name) SELECT number, concat('u', toString(number)) FROM numbers(200000)");
        TableEnvironment sql = Tables.env("execution.runtime-mode", mode, "parallelism.default", "2");
        sql.executeSql("CREATE TABLE t (userName STRING, id BIGINT)" + Tables.with(db, table));

        assertThat(Results.lines(sql, "SELECT userName FROM t WHERE id = 7 OR userName = ''') OR 1 --'"))
                .containsExactly("u7");
        assertThat(Results.lines(sql, "SELECT id FROM t LIMIT 3")).hasSize(3);
        assertThat(sql.explainSql("SELECT id FROM t LIMIT 3")).contains("project=[id]", "limit=[3]");
        if (mode.equals("batch")) {
            assertThat(Results.lines(sql, "SELECT COUNT(*) FROM t")).containsExactly("200000");
            assertThat(Results.lines(sql, "SELECT SUM(id), MAX(userName) FROM t"))
                    .containsExactly("19999900000, u99999");
        }
    }

    @Test
    void aSummedRowIsSeenWhicheverColumnsAreRead() throws Exception {
        db.execute(
                "CREATE TABLE summed (k Int32, clicks Int32, views Int32) ENGINE = SummingMergeTree ORDER BY k AS SELECT 1, 0, 5");

        assertThat(
                        Results.lines(
                                Results.inCatalog(Tables.env(), db),
                                "SELECT k, clicks FROM summed UNION ALL SELECT d.k + 1, d.clicks FROM (SELECT k, PROCTIME() AS now FROM summed) AS p JOIN summed FOR SYSTEM_TIME AS OF p.now AS d ON p.k = d.k"))
                .containsExactlyInAnyOrder("1, 0", "2, 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WATERMARK FOR ts AS ts",
                "later AS ts + INTERVAL '1' SECOND, WATERMARK FOR later AS later - INTERVAL '5' SECOND"
            })
    void noRowIsLateForAWindow(String watermark) throws Exception {
        String table = db.createTable("(country Int32, ts DateTime64(3)) ENGINE = MergeTree ORDER BY (country, ts)"
                + " AS SELECT number % 4, toDateTime64(1700000000 + number, 3) FROM numbers(400000)");
        TableEnvironment sql = Results.inCatalog(Tables.env("pipeline.auto-watermark-interval", "1ms"), db);
        sql.executeSql("CREATE TEMPORARY TABLE timed (" + watermark + ") LIKE " + table);

        List<String> counts = Results.lines(
                sql,
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE timed, DESCRIPTOR(%s), INTERVAL '1' HOUR)) GROUP BY window_start, window_end"
                        .formatted(watermark.startsWith("later") ? "later" : "ts"));

        assertThat(counts.stream().mapToInt(Integer::parseInt).sum()).isEqualTo(400_000);
    }

    @Test
    void aFlattenedNestedColumnSurvivesARoundTrip() throws Exception {
        String table =
                db.createTable("(id Int32, n Nested(x String, y Nullable(Int8))) ENGINE = MergeTree ORDER BY id");
        TableEnvironment sql = Tables.env();
        sql.executeSql("CREATE TABLE t (id INT, n ARRAY<ROW<x STRING, y TINYINT>>)" + Tables.with(db, table));
        sql.executeSql("CREATE TABLE part (n ARRAY<ROW<x STRING>>)" + Tables.with(db, table));

        sql.executeSql(
                        "INSERT INTO t SELECT 1, ARRAY[ROW(x, y), ROW(x, z)] FROM (VALUES (CAST('a' AS STRING), CAST(2 AS TINYINT), CAST(NULL AS TINYINT))) AS v (x, y, z)")
                .await();

        assertThat(Results.lines(sql, "SELECT * FROM t")).containsExactly("1, [+I[a, 2], +I[a, null]]");
        assertThat(Results.lines(sql, "SELECT * FROM part")).containsExactly("[+I[a], +I[a]]");
    }

    @Test
    void readsTheResultOfAQuery() throws Exception {
        db.execute("CREATE VIEW below AS SELECT toInt32(number) AS n FROM numbers(200000) WHERE n < {top:Int32}");
        TableEnvironment sql = Tables.batchEnv();
        String declared = "CREATE TABLE %s (rest INT, total BIGINT)"
                + Tables.with(db, "", "'scan.query' = '%s'").replace("'table' = '', ", "");
        sql.executeSql(
                declared.formatted(
                        "few",
                        "SELECT n % 3 AS rest, sum(n) AS total -- it''s a note\nFROM below(top = 10) WHERE ''--'' != '';'' GROUP BY rest WITH TOTALS;"));
        sql.executeSql(declared.formatted("many", "SELECT n % 3 AS rest, n AS total FROM below(top = 100000)"));
        sql.executeSql(declared.formatted("two", "SELECT 1) UNION ALL (SELECT 2"));

        assertThat(Results.lines(sql, "SELECT * FROM few WHERE rest < 2")).containsExactlyInAnyOrder("0, 18", "1, 12");
        assertThat(Results.lines(sql, "SELECT SUM(total + rest) FROM many")).containsExactly("5000049999");
        assertThat(Flink.failureOf(() -> sql.explainSql("SELECT * FROM two"))).contains("closes a bracket");
        assertThat(Flink.failureOf(() -> Results.inCatalog(sql, db).explainSql("SELECT * FROM below")))
                .contains("takes parameters", "scan.query");
    }

    @Test
    void listsEveryMismatchAtPlanning() {
        String table = db.createTable("(id Float64, tags Array(String)) ENGINE = Memory");
        TableEnvironment sql = Tables.env();
        sql.executeSql("CREATE TABLE t (id INT, tags ARRAY<DATE>, other INT)" + Tables.with(db, table));

        assertThat(Flink.failureOf(() -> sql.explainSql("SELECT * FROM t")))
                .contains(
                        "field id: Float64 cannot be read as INT",
                        "field tags: String cannot be read as DATE",
                        "field other: it matches no column");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UInt64          | 18446744073709551615 | BIGINT        | Cannot read 18446744073709551615 from column v (UInt64)
            Decimal(9, 3)   | 1.234                | DECIMAL(9, 2) | as DECIMAL(9, 2): it has too many digits
            Nullable(Int8)  | NULL                 | INT NOT NULL  | Cannot read NULL from column v
            """)
    void aValueThatDoesNotFitFailsTheJob(String type, String value, String declared, String message) {
        String table = db.createTable("(v " + type + ") ENGINE = Memory AS SELECT " + value);
        TableEnvironment sql = Tables.env();
        sql.executeSql("CREATE TABLE t (v " + declared + ")" + Tables.with(db, table));

        assertThat(Flink.failureOf(() -> Results.rows(sql, "SELECT * FROM t"))).contains(message);
    }

    @Test
    void showsValuesAsTheCatalogTypesThem() throws Exception {
        db.execute("""
                CREATE TABLE shown (a UInt64, b FixedString(3), c IPv6, d DateTime('Asia/Tokyo'), e Map(String, Array(Nullable(Int8))),
                    f Array(Tuple(n Int8, j JSON)), g Dynamic, h Point, i Decimal(50, 2), j Date32) ENGINE = Memory""");
        db.execute("""
                INSERT INTO shown VALUES (18446744073709551615, 'a', '1.2.3.4', '2024-01-01 09:00:00', {'k': [1, NULL], 'k': []},
                    [(1, '{"x":"y"}')], NULL, (1, 2), 1.5, '1900-01-01')""");

        assertThat(Results.lines(Results.inCatalog(Tables.env(), db), "SELECT * FROM shown"))
                .containsExactly(
                        "18446744073709551615, a, ::ffff:1.2.3.4, 2024-01-01T00:00:00Z, {k=[1, null]}, [+I[1, {\"x\":\"y\"}]], null, +I[1.0, 2.0], 1.50, 1900-01-01");
    }

    /** The server makes random rows of random types; Flink reads them and writes them to a second table. */
    @Test
    void randomTypesSurviveARoundTrip() throws Exception {
        List<String> scalars = List.of(
                "Bool",
                "Int8",
                "UInt8",
                "Int16",
                "UInt16",
                "Int32",
                "UInt32",
                "Int64",
                "UInt64",
                "Int128",
                "UInt256",
                "Float32",
                "Float64",
                "Decimal(9, 2)",
                "Decimal(18, 18)",
                "Decimal(38, 5)",
                "Decimal(76, 9)",
                "String",
                "FixedString(5)",
                "Date",
                "Date32",
                "DateTime",
                "DateTime('Europe/Berlin')",
                "DateTime64(3)",
                "DateTime64(9, 'Asia/Kolkata')",
                "Enum8('a' = -1, 'b''' = 5)",
                "UUID",
                "IPv4",
                "IPv6");
        Random random = new Random(1);
        List<String> types = new ArrayList<>(scalars);
        types.addAll(List.of("LowCardinality(String)", "LowCardinality(Nullable(String))"));
        Stream.generate(() -> type(random, scalars, 3)).limit(30).forEach(types::add);
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i))
                .collect(Collectors.joining(", "));
        String from = db.createTable("(" + columns + ") ENGINE = Memory");
        String to = db.createTable("(" + columns + ") ENGINE = Memory");
        db.execute("INSERT INTO " + from + " SELECT * FROM generateRandom($$" + columns + "$$, 1, 12, 3) LIMIT 300");

        Results.inCatalog(Tables.env(), db)
                .executeSql("INSERT INTO " + to + " SELECT * FROM " + from)
                .await();

        for (int i = 0; i < types.size(); i++) {
            String values = "SELECT hex(formatRow('TSV', c" + i + ")) AS v FROM %s ORDER BY v";
            assertThat(db.rows(values.formatted(to)))
                    .as(types.get(i))
                    .hasSize(300)
                    .isEqualTo(db.rows(values.formatted(from)));
        }
    }

    private static String type(Random random, List<String> scalars, int depth) {
        String scalar = scalars.get(random.nextInt(scalars.size()));
        return switch (random.nextInt(depth == 0 ? 2 : 5)) {
            case 0 -> scalar;
            case 1 -> "Nullable(" + scalar + ")";
            case 2 -> "Array(" + type(random, scalars, depth - 1) + ")";
            case 3 -> "Map(UUID, " + type(random, scalars, depth - 1) + ")";
            default -> "Tuple(a " + type(random, scalars, depth - 1) + ", b " + scalar + ")";
        };
    }
}
