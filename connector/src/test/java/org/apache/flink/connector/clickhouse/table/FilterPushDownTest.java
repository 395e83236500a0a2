package org.apache.flink.connector.clickhouse.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.TestDatabase;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Results;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More filters: {@code -Dfilters.rounds=50 -Dfilters.seed=7}. */
class FilterPushDownTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "2",
            "127",
            "128",
            "255",
            "256",
            "1.5",
            "-1.25",
            "1.255",
            "0.00",
            "9223372036854775807",
            "CAST('18446744073709551615' AS DECIMAL(20, 0))");
    private static final List<String> TEXTS =
            List.of("''", "'a'", "'ab'", "'b'", "'a b'", "'é'", "'😀'", "'it''s'", "'a\\'", "'a%'", "'zz'");
    private static final List<String> LIKES = List.of(
            "'a%'", "'%b'", "'%é%'", "'a'", "'a_'", "'%'", "'a%b'", "'%''%'", "'a!%' ESCAPE '!'", "'%😀'", "'%.%'");
    private static final List<String> TIMES = Stream.of(
                    "2024-10-27 02:30:00",
                    "2024-10-27 00:30:00",
                    "2024-10-27 01:30:00",
                    "2024-10-27 03:00:00",
                    "2024-03-31 02:30:00",
                    "1960-01-01 00:00:00",
                    "2290-01-01 00:00:00")
            .map(time -> "TIMESTAMP '" + time + "'")
            .toList();
    private static final String TEXT_VALUES =
            "['', 'a', 'ab', 'b', 'a ', 'é', '😀', 'it''s', 'a\\\\', 'a%', 'a\\xff', '\\x80', 'a\\0']";
    private static final String TIME_VALUES =
            "arrayMap(t -> toDateTime64(t, 3, 'UTC'), ['2024-10-27 00:30:00', '2024-10-27 01:30:00',"
                    + " '2024-10-27 00:30:00.001', '2024-10-27 02:00:00', '2024-03-31 01:00:00', '2024-10-26 22:30:00', '2024-10-27 02:30:00'])";

    private record Field(String name, String stored, String declared, String values, List<String> literals) {}

    private static final List<Field> FIELDS = List.of(
            new Field("i", "Nullable(Int8)", "TINYINT", "[-128, -1, 0, 1, 2, 127]", NUMBERS),
            new Field("u", "UInt8", "INT", "[0, 1, 128, 255]", NUMBERS),
            new Field(
                    "w",
                    "Nullable(UInt64)",
                    "DECIMAL(20, 0)",
                    "[0, 1, 9223372036854775807, 18446744073709551615]",
                    NUMBERS),
            new Field("d", "Nullable(Decimal(9, 2))", "DECIMAL(9, 2)", "['0', '1.5', '-1.25', '1.26', '255']", NUMBERS),
            new Field(
                    "f",
                    "Nullable(Float64)",
                    "DOUBLE",
                    "[nan, inf, -0., 0., 1.5, 0.1, 1]",
                    List.of("0", "1", "1.5", "1e-1", "0e0", "1.5e0")),
            new Field("g", "Float32", "FLOAT", "[nan, 0.1, 1]", List.of("0.1", "1e-1", "1")),
            new Field("s", "Nullable(String)", "STRING", TEXT_VALUES, TEXTS),
            new Field("c", "LowCardinality(Nullable(String))", "STRING", TEXT_VALUES, TEXTS),
            new Field("x", "Nullable(FixedString(4))", "STRING", TEXT_VALUES, TEXTS),
            new Field("e", "Nullable(Enum8('b' = 1, 'a' = 2, 'é' = 3))", "STRING", "['a', 'b', 'é']", TEXTS),
            new Field(
                    "uu",
                    "Nullable(UUID)",
                    "STRING",
                    "['0000000a-0000-0000-0000-000000000001', '00000001-0000-0000-0000-00000000000a']",
                    List.of(
                            "'0000000a-0000-0000-0000-000000000001'",
                            "'0000000A-0000-0000-0000-000000000001'",
                            "'a-0-0-0-1'",
                            "'x'")),
            new Field(
                    "ip",
                    "IPv6",
                    "STRING",
                    "['::1', '1.2.3.4']",
                    List.of("'::1'", "'0::1'", "'1.2.3.4'", "'::ffff:1.2.3.4'", "'x'")),
            new Field("big", "Int128", "STRING", "[1, -20]", List.of("'1'", "'01'", "'-20'", "'1.0'", "'x'")),
            new Field("b", "Nullable(Bool)", "BOOLEAN", "[true, false]", List.of("TRUE", "FALSE")),
            new Field(
                    "dt",
                    "Nullable(Date)",
                    "DATE",
                    "['1970-01-01', '2024-01-01', '2149-06-06']",
                    List.of(
                            "DATE '1969-12-31'",
                            "DATE '1970-01-01'",
                            "DATE '2024-01-01'",
                            "DATE '2149-06-06'",
                            "DATE '2500-01-01'")),
            new Field(
                    "t",
                    "Nullable(DateTime64(3, 'Europe/Berlin'))",
                    "TIMESTAMP(3)",
                    TIME_VALUES,
                    TIMES.stream().map(time -> time.replaceFirst("'$", ".001'")).toList()),
            new Field("sec", "DateTime", "TIMESTAMP(0)", TIME_VALUES, TIMES),
            new Field("cut", "DateTime64(3)", "TIMESTAMP(0)", TIME_VALUES, TIMES),
            new Field(
                    "z",
                    "Nullable(DateTime64(3))",
                    "TIMESTAMP_LTZ(3)",
                    TIME_VALUES,
                    List.of(
                            "TO_TIMESTAMP_LTZ(1729989000000, 3)",
                            "TO_TIMESTAMP_LTZ(1729989000001, 3)",
                            "CAST(TIMESTAMP '2024-10-27 07:00:00' AS TIMESTAMP_LTZ(3))")));

    @BeforeAll
    static void fill() {
        db.execute(
                "CREATE TABLE data (id Int32, " + join(field -> field.name + " " + field.stored)
                        + ") ENGINE = MergeTree"
                        + " PARTITION BY toYYYYMM(sec) ORDER BY (i, s, f, dt) SETTINGS allow_nullable_key = 1, index_granularity = 4");
        db.execute("INSERT INTO data SELECT number, "
                + join(field -> {
                    String pick = "cityHash64(number, '" + field.name + "')";
                    String value = "CAST(" + field.values + "[" + pick + " % length(" + field.values + ") + 1], $$"
                            + field.stored + "$$)";
                    return field.stored.contains("Nullable") ? "if(" + pick + " % 17 < 3, NULL, " + value + ")" : value;
                })
                + " FROM numbers(120)");
    }

    private static String join(Function<Field, String> text) {
        return FIELDS.stream().map(text).collect(Collectors.joining(", "));
    }

    private static StreamTableEnvironment env(String zone) {
        StreamTableEnvironment sql = Tables.env();
        sql.getConfig().setLocalTimeZone(ZoneId.of(zone));
        sql.executeSql("CREATE TABLE pushed (id INT, " + join(field -> field.name + " " + field.declared) + ")"
                + Tables.with(db, "data"));
        // No filter passes from SQL into a DataStream. Its rows stay internal, so that bytes that are not UTF-8
        // survive.
        DataType rows = DataTypeUtils.toInternalDataType(
                sql.from("pushed").getResolvedSchema().toPhysicalRowDataType());
        sql.createTemporaryView("kept", sql.<RowData>toDataStream(sql.from("pushed"), rows));
        return sql;
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Asia/Kolkata"})
    void randomFiltersGiveFlinksOwnResult(String zone) throws Exception {
        Random random = new Random(Long.getLong("filters.seed", 1) + zone.length());
        for (int round = 0; round < Integer.getInteger("filters.rounds", 1); round++) {
            List<String> filters = new ArrayList<>(
                    Stream.generate(() -> filter(random, 2)).limit(40).toList());
            filters.add("z >= TO_TIMESTAMP_LTZ(1729989000001, 3)");
            filters.add("z >= TO_TIMESTAMP_LTZ(1729989000001, 3) OR s LIKE '_'");
            filters.add("s = 'a ' OR c > 'a '");
            filters.add("s IN (CAST('a ' AS STRING), CAST('zz' AS STRING))");
            filters.add("(s IN ('a') AND u < 200) OR (s IN ('ab') AND u > 0)");
            filters.add("(s < 'a' AND i = 1) OR (s > 'bb' AND u = 1)");
            filters.add("t >= TIMESTAMP '2024-10-27 00:30:00.0005'");
            filters.add("sec < TIMESTAMP '2024-10-27 00:30:00.001'");
            Map<Object, Set<Object>> pushed = matches(env(zone), "pushed", filters);
            Map<Object, Set<Object>> kept = matches(env(zone), "kept", filters);

            assertThat(kept).hasSizeGreaterThan(20);
            assertThat(IntStream.range(0, filters.size())
                            .filter(i -> !Objects.equals(pushed.get(i), kept.get(i)))
                            .mapToObj(filters::get))
                    .as("filters with another result when pushed down")
                    .isEmpty();
        }
    }

    private static Map<Object, Set<Object>> matches(TableEnvironment sql, String table, List<String> filters)
            throws Exception {
        String query = IntStream.range(0, filters.size())
                .mapToObj(i -> "SELECT " + i + ", id FROM " + table + " WHERE " + filters.get(i))
                .collect(Collectors.joining(" UNION ALL "));
        return Results.rows(sql, query).stream()
                .collect(Collectors.groupingBy(
                        row -> row.getField(0), Collectors.mapping(row -> row.getField(1), Collectors.toSet())));
    }

    private static String filter(Random random, int depth) {
        switch (depth == 0 ? 0 : random.nextInt(8)) {
            case 1:
                return "NOT (" + filter(random, depth - 1) + ")";
            case 2:
                return "(" + filter(random, depth - 1) + ") IS "
                        + pick(random, List.of("TRUE", "FALSE", "NOT TRUE", "NOT FALSE"));
            case 3, 4:
                return "(" + filter(random, depth - 1) + pick(random, List.of(") AND (", ") OR ("))
                        + filter(random, depth - 1) + ")";
            default:
                return test(random, pick(random, FIELDS));
        }
    }

    private static String test(Random random, Field field) {
        String not = pick(random, List.of(" ", " NOT "));
        String order = pick(random, List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "));
        String first = pick(random, field.literals);
        String second = pick(random, field.literals);
        return switch (random.nextInt(8)) {
            case 0 -> field.name + " IS" + not + "NULL";
            case 1 -> field.name + not + "IN (" + first + ", " + second + ")";
            case 2 -> field.name + not + "BETWEEN " + first + " AND " + second;
            case 3 -> first + order + field.name;
            case 4, 5 ->
                field.literals.equals(TEXTS)
                        ? field.name + not + "LIKE " + pick(random, LIKES)
                        : field.name + order + first;
            default -> field.name + order + first;
        };
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Berlin", "America/Sao_Paulo"})
    void filtersOnTimeGiveFlinksOwnResult(String zone) throws Exception {
        List<String> filters = new ArrayList<>();
        for (String field : List.of("z", "t")) {
            for (String test : List.of(
                    "= DATE '2024-10-27'",
                    "<> DATE '2024-10-26'",
                    "< DATE '2024-10-27'",
                    "<= DATE '2024-10-26'",
                    "> DATE '2024-03-31'",
                    ">= DATE '2024-10-27'",
                    "= '2024-10-26'")) {
                filters.add("CAST(" + field + " AS DATE) " + test);
            }
            filters.add("NOT (DATE '2024-10-26' < CAST(" + field + " AS DATE))");
        }
        for (String time :
                List.of("2024-10-27 02:30:00", "2024-10-26 21:30:00", "2024-10-27 03:00:00", "2024-03-31 02:30:00")) {
            filters.add("CAST(z AS TIMESTAMP(3)) <= TIMESTAMP '" + time + "'");
            filters.add("z = TIMESTAMP '" + time + "'");
            filters.add("CAST(t AS TIMESTAMP_LTZ(3)) > CAST(TIMESTAMP '" + time + "' AS TIMESTAMP_LTZ(3))");
            // Flink 1.17 cannot order an instant against a wall-clock time.
            if (!EnvironmentInformation.getVersion().startsWith("1.1")) {
                filters.add("z >= TIMESTAMP '" + time + "'");
                filters.add("TIMESTAMP '" + time + ".000001' > z");
            }
        }

        Map<Object, Set<Object>> kept = matches(env(zone), "kept", filters);

        assertThat(matches(env(zone), "pushed", filters)).isEqualTo(kept).hasSizeGreaterThan(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"streaming", "batch"})
    void aFilterOnTimeReadsOnlyItsRange(String mode) throws Exception {
        // The old rows cannot be read at all.
        String table = db.createTable(
                "(ts DateTime64(3, 'UTC'), wall DateTime64(3) DEFAULT ts, d Date DEFAULT ts, n UInt64) ENGINE = MergeTree ORDER BY ts");
        db.execute(
                "INSERT INTO " + table
                        + " (ts, n) VALUES ('2020-01-01 12:00:00', 1), (now() - INTERVAL 70 DAY, 1e19), (now() - INTERVAL 49 HOUR, 2), (now() - INTERVAL 47 HOUR, 3)");
        TableEnvironment sql = Tables.env("execution.runtime-mode", mode, "table.local-time-zone", "UTC");
        sql.executeSql(
                "CREATE TABLE t (ts TIMESTAMP_LTZ(3), wall TIMESTAMP(3), d DATE, n BIGINT)" + Tables.with(db, table));
        List<String> filters = List.of(
                "ts < TIMESTAMP '2020-01-02 00:00:00'",
                "CAST(ts AS DATE) = DATE '2020-01-01'",
                "ts > CURRENT_TIMESTAMP - INTERVAL '2' DAY",
                "NOW() - INTERVAL '1' MONTH <= ts",
                "ts BETWEEN TIMESTAMPADD(HOUR, -50, CURRENT_TIMESTAMP) AND CURRENT_TIMESTAMP - INTERVAL '48' HOUR",
                "wall > LOCALTIMESTAMP - INTERVAL '48' HOUR",
                "d >= CURRENT_DATE - INTERVAL '5' DAY",
                "CAST(ts AS DATE) >= CURRENT_DATE - INTERVAL '5' DAY");

        assertThat(Results.lines(
                        sql,
                        IntStream.range(0, filters.size())
                                .mapToObj(i -> "SELECT " + i + ", n FROM t WHERE " + filters.get(i))
                                .collect(Collectors.joining(" UNION ALL "))))
                .containsExactlyInAnyOrder(
                        "0, 1", "1, 1", "2, 3", "3, 2", "3, 3", "4, 2", "5, 3", "6, 2", "6, 3", "7, 2", "7, 3");
        assertThat(sql.explainSql("SELECT n FROM t WHERE " + filters.get(2)).contains("where="))
                .isEqualTo(mode.equals("streaming"));
    }

    @Test
    void aListThatFlinkHasTrimmedIsRefused() {
        TableEnvironment sql = env("UTC");
        for (String filter : List.of(
                "s IN ('a ', 'ab')",
                "s IN ('a  ', 'ab ', 'b  ') AND i = 1",
                "i = 1 OR s IN ('a ', 'ab') OR u = 1",
                "s NOT IN ('a ', 'ab')",
                "s BETWEEN 'a ' AND 'bb'",
                "s BETWEEN 'a ' AND 'bb' AND i = 1",
                "s NOT BETWEEN 'a ' AND 'bb'",
                "s NOT IN ('a ', 'ab') AND i = 1")) {
            assertThat(Flink.failureOf(() -> sql.explainSql("SELECT id FROM pushed WHERE " + filter)))
                    .as(filter)
                    .contains("Cannot filter s by this list of strings: Flink has dropped their trailing spaces");
        }
    }

    @Test
    void aCompiledPlanIsNotTakenForATrimmedList() {
        TableEnvironment sql = env("UTC");
        sql.executeSql("CREATE TABLE nowhere (id INT) WITH ('connector' = 'blackhole')");
        String plan = sql.compilePlanSql("INSERT INTO nowhere SELECT id FROM pushed"
                        + " WHERE (s IN ('a') AND g > 0) OR (s IN ('ab') AND g < 1)")
                .asJsonString();

        assertThat(sql.loadPlan(PlanReference.fromJsonString(plan)).explain()).contains("pushed");
    }

    @Test
    void listsThatAreWholeArePushed() {
        TableEnvironment sql = env("UTC");
        for (String filter : List.of(
                "s IN ('a', 'ab') AND c NOT IN ('a', 'ab')",
                "s IN ('a ', 'b')",
                "s BETWEEN 'a' AND 'bb'",
                "s > 'a' AND s < 'bb'",
                "s > 'a' AND s > 'bb'",
                "s < 'a' OR s > 'bb'",
                "s > 'a' AND i = 1 AND s < 'bb'",
                "(s >= 'a' AND s <= 'b') OR (s >= 'cc' AND s <= 'dd')",
                "s IN ('a', 'b') OR s IN ('ab', 'zz') OR c IN ('abc')",
                "s NOT IN ('a', 'b') AND s NOT IN ('ab', 'zz')",
                "(s IN ('a', 'b') AND i = 1) OR (s IN ('ab', 'zz') AND u = 1)")) {
            assertThat(sql.explainSql("SELECT id FROM pushed WHERE " + filter))
                    .as(filter)
                    .doesNotContain("where=");
        }
    }

    @Test
    void commonFiltersLeaveNoWorkToFlink() {
        TableEnvironment sql = env("UTC");
        for (String filter : List.of(
                "i IN (1, 2) OR NOT b",
                "i = 1 AND d BETWEEN 1 AND 2.5",
                "s LIKE 'a%' AND e <> 'a' AND c > 'a'",
                "uu = 'x' OR f > 1e0",
                "t >= TIMESTAMP '2024-01-01 00:00:00' AND dt IS NOT NULL",
                "z < TO_TIMESTAMP_LTZ(5, 3)",
                "(w > 1) IS NOT TRUE")) {
            assertThat(sql.explainSql("SELECT id FROM pushed WHERE " + filter))
                    .as(filter)
                    .doesNotContain("where=");
        }
        for (String filter :
                List.of("s LIKE 'a_'", "s = '\uFFFD'", "s > 'é'", "f > 1.5", "cut = TIMESTAMP '2024-01-01 00:00:00'")) {
            assertThat(sql.explainSql("SELECT id FROM pushed WHERE " + filter))
                    .as(filter)
                    .contains("where=");
        }
    }
}
