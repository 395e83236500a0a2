package org.apache.flink.connector.clickhouse.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Results;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** More groupings: {@code -Daggregates.rounds=50}. */
class AggregatePushDownTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static final String WITH_DECIMALS = "'scan.decimal-aggregates' = 'true'";
    private static final List<String> SUMMED = List.of("tiny", "i", "big", "wide", "d", "huge", "nothing");
    private static final List<String> OTHERS = List.of("s", "c", "e", "b", "dt", "wall", "z", "uu");

    @BeforeAll
    static void fill() {
        db.execute("""
                CREATE TABLE data (tiny Int8, i Nullable(Int32), big Int64, wide UInt64, d Nullable(Decimal(18, 2)), huge Decimal(38, 0),
                    nothing Nullable(Int32), s Nullable(String), c LowCardinality(String), e Enum8('b' = 1, 'a' = 2), b Bool, dt Date32,
                    wall DateTime, z Nullable(DateTime64(3, 'Europe/Berlin')), uu UUID, f Nullable(Float64))
                ENGINE = MergeTree ORDER BY tiny""");
        db.execute("""
                INSERT INTO data WITH (salt -> toUInt32(cityHash64(number, salt) % 60)) AS pick
                SELECT [127, -128, 100][pick(1) % 3 + 1], [2147483647, NULL, -5, 2000000000][pick(2) % 4 + 1],
                    [9223372036854775807, -1, 4][pick(3) % 3 + 1], [18446744073709551615, 0][pick(4) % 2 + 1],
                    ['9999999999999999.99', '-0.01', NULL][pick(5) % 3 + 1], ['1000000000000000000000000000000', '-7'][pick(6) % 2 + 1], NULL,
                    ['', 'a', 'a ', 'é', '😀', '\\xEF\\xBD\\x9E', NULL][pick(7) % 7 + 1], ['x', 'y'][pick(8) % 2 + 1], ['a', 'b'][pick(9) % 2 + 1],
                    pick(10) % 2, ['1900-01-01', '2024-02-29'][pick(11) % 2 + 1], 1729989000 + pick(12) % 3 * 1800,
                    if(pick(13) < 9, NULL, toDateTime64(1729989000.5 + pick(13) % 3 * 1800, 3)),
                    ['0000000a-0000-0000-0000-000000000001', '00000001-0000-0000-0000-00000000000a'][pick(14) % 2 + 1],
                    [nan, 0.1, -0., inf, NULL][pick(15) % 5 + 1]
                FROM numbers(500)""");
        db.execute("CREATE TABLE bare AS data");
    }

    private static TableEnvironment env(boolean pushes) {
        TableEnvironment sql = Tables.batchEnv("table.optimizer.agg-phase-strategy", "TWO_PHASE");
        return pushes ? Results.inCatalog(sql, db, WITH_DECIMALS) : Results.inCatalog(sql, db);
    }

    private static void assertSameResults(List<String> queries) throws Exception {
        String all = String.join(" UNION ALL ", queries);
        assertThat(Results.lines(env(true), all))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Results.lines(env(false), all));
    }

    /** As one column of text, so that one job runs many. */
    private static String query(List<String> keys, List<String> calls, String from) {
        List<String> list = Stream.concat(keys.stream(), calls.stream()).toList();
        return "SELECT '%s from %s: ' || %s FROM %s%s"
                .formatted(
                        list.toString().replace("'", ""),
                        from.replace("'", ""),
                        list.stream()
                                .map(item -> "COALESCE(CAST(" + item + " AS STRING), 'null')")
                                .collect(Collectors.joining(" || ', ' || ")),
                        from,
                        keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
    }

    @Test
    void randomGroupingsGiveFlinksOwnResult() throws Exception {
        List<String> fields = Stream.concat(SUMMED.stream(), OTHERS.stream()).toList();
        for (int seed = 0; seed < Integer.getInteger("aggregates.rounds", 1); seed++) {
            Random random = new Random(seed);
            Function<List<String>, String> pick = choices -> choices.get(random.nextInt(choices.size()));
            Supplier<String> call = () -> switch (random.nextInt(7)) {
                case 0 -> "COUNT(*)";
                case 1 -> "COUNT(" + pick.apply(fields) + ")";
                case 2 -> "MIN(" + pick.apply(fields) + ")";
                case 3 -> "MAX(" + pick.apply(fields) + ")";
                case 4 -> "AVG(" + pick.apply(List.of("tiny", "i", "big", "nothing")) + ")";
                default -> "SUM(" + pick.apply(SUMMED) + ")";
            };
            assertSameResults(Stream.generate(() -> query(
                            Stream.generate(() -> pick.apply(fields))
                                    .limit(random.nextInt(3))
                                    .distinct()
                                    .toList(),
                            Stream.generate(call).limit(1 + random.nextInt(3)).toList(),
                            pick.apply(
                                    List.of("data", "data", "data", "data WHERE i > 0", "data WHERE i = 1", "bare"))))
                    .limit(16)
                    .toList());
        }
    }

    @Test
    void overflowNanNullAndNoRowsGiveFlinksOwnResult() throws Exception {
        List<String> edges = List.of(
                "SUM(tiny)",
                "SUM(i)",
                "SUM(big)",
                "SUM(wide)",
                "SUM(d)",
                "SUM(nothing)",
                "AVG(nothing)",
                "AVG(tiny)",
                "MIN(big)",
                "MAX(s)",
                "MIN(nothing)",
                "COUNT(f)",
                "COUNT(*)");
        List<String> pushed = List.of(
                query(List.of(), edges, "data"),
                query(List.of(), edges, "bare"),
                query(List.of("s", "z"), edges, "data"));
        List<String> kept = List.of(
                query(List.of("c"), List.of("SUM(f)", "MIN(f)", "MAX(f)"), "data"),
                query(List.of("c"), List.of("MIN(e)"), "data"),
                query(List.of("c"), List.of("MIN(uu)"), "data"),
                query(List.of("MOD(i, 2)"), List.of("COUNT(*)"), "data"),
                query(List.of(), List.of("COUNT(NULLIF(i, -5))"), "data"),
                query(List.of("i"), List.of("COUNT(*)"), "(SELECT MOD(i, 2) AS i FROM data)"));

        assertSameResults(Stream.concat(pushed.stream(), kept.stream()).toList());
        TableEnvironment sql = env(true);
        assertThat(pushed).allMatch(query -> sql.explainSql(query).contains("aggregates=["));
        assertThat(kept).noneMatch(query -> sql.explainSql(query).contains("aggregates=["));
    }

    @Test
    void theAverageOfADecimalCanBePlanned() {
        assertThat(env(false).explainSql("SELECT c, AVG(d), AVG(wide) FROM data GROUP BY c"))
                .doesNotContain("aggregates=[");
    }

    @Test
    void commonGroupingsArePushedByDefault() {
        TableEnvironment sql = Tables.batchEnv();
        sql.executeSql("CREATE TABLE data (c STRING, b BOOLEAN, i INT, z TIMESTAMP_LTZ(3), f DOUBLE)"
                + Tables.with(db, "data"));

        assertThat(List.of(
                        // Flink 1.17 offers no count of whole rows without a key.
                        EnvironmentInformation.getVersion().startsWith("1.")
                                ? "SELECT COUNT(i) FROM data"
                                : "SELECT COUNT(*) FROM data",
                        "SELECT c, COUNT(*) FROM data GROUP BY c",
                        "SELECT c, b, SUM(i), MAX(z) FROM data WHERE i > 0 GROUP BY b, c",
                        "SELECT c, SUM(i) FROM data WHERE z > CURRENT_TIMESTAMP - INTERVAL '1' DAY GROUP BY c",
                        "SELECT c, SUM(f) FROM data /*+ OPTIONS('scan.float-aggregates' = 'true') */ GROUP BY c"))
                .allSatisfy(query -> assertThat(sql.explainSql(query)).contains("aggregates=["));
    }

    @Test
    void manyGroupsSurviveALostConnection() throws Exception {
        String table = db.createTable(
                "(k Int32, v Float64) ENGINE = MergeTree ORDER BY tuple() AS SELECT number % 150000, 0.5 FROM numbers(300000)");
        try (FaultProxy proxy = FaultProxy.start(db)) {
            AtomicInteger cuts = new AtomicInteger(1);
            proxy.setRule(request -> Fault.passOverHttp10(reply -> reply.length > 200_000 && cuts.getAndDecrement() > 0
                    ? Arrays.copyOf(reply, reply.length * 2 / 3)
                    : reply));
            TableEnvironment sql = Tables.batchEnv();
            sql.executeSql("CREATE TABLE t (k INT, v DOUBLE)"
                    + Tables.with(db, table, "'scan.float-aggregates' = 'true'").replace(db.url(), proxy.url()));

            assertThat(Results.lines(
                            sql,
                            "SELECT total, COUNT(*) FROM (SELECT SUM(v) AS total FROM t GROUP BY k) GROUP BY total"))
                    .containsExactly("1.0, 150000");
            assertThat(cuts).hasValueLessThan(1);
        }
    }

    @Test
    void aValueThatDoesNotFitFailsASumAsItDoesAScan() {
        TableEnvironment sql = Tables.batchEnv();
        sql.executeSql("CREATE TABLE t (wide BIGINT)" + Tables.with(db, "data"));

        assertThat(Flink.failureOf(() -> Results.rows(sql, "SELECT SUM(wide) FROM t")))
                .contains("cannot be safely converted");
    }
}
