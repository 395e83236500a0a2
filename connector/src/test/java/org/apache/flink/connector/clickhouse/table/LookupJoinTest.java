package org.apache.flink.connector.clickhouse.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import io.flinkhouse.testkit.proxy.ProxiedRequest;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Results;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupJoinTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    @BeforeAll
    static void fill() {
        db.execute("CREATE TABLE users (id UInt16, name String, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY id");
        db.execute("INSERT INTO users SELECT number, 'old', 1 FROM numbers(1000)");
        db.execute("INSERT INTO users SELECT number, concat('u', toString(number)), 2 FROM numbers(1000)");
        db.execute("CREATE VIEW clicks AS SELECT toInt32(number % 1000) AS id FROM numbers(3000)");
    }

    private static String join(String keys, String on, String select) {
        return "SELECT " + select + " FROM (SELECT *, PROCTIME() AS now FROM " + keys
                + ") AS k JOIN dim FOR SYSTEM_TIME AS OF k.now AS d ON " + on;
    }

    private static String through(FaultProxy proxy, String table, String... more) {
        return Tables.with(db, table, more).replace(db.url(), proxy.url());
    }

    private static long lookups(FaultProxy proxy) {
        return proxy.requests().stream().filter(LookupJoinTest::isLookup).count();
    }

    private static boolean isLookup(ProxiedRequest request) {
        return "Native".equals(request.headers().get("X-ClickHouse-Format"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'lookup.cache' = 'NONE'                                                           | 300
            'lookup.cache' = 'PARTIAL', 'lookup.partial-cache.max-rows' = '5000'              | 100
            'lookup.cache' = 'FULL', 'lookup.full-cache.periodic-reload.interval' = '1 h'     | 1
            """)
    void joinsManyKeysInFewQueries(String cache, int mostQueries) throws Exception {
        try (FaultProxy proxy = FaultProxy.start(db)) {
            TableEnvironment sql = Tables.env();
            sql.executeSql("CREATE TABLE clicks (id INT)" + Tables.with(db, "clicks"));
            sql.executeSql("CREATE TABLE dim (v INT, name STRING, id INT)"
                    + through(proxy, "users", cache, "'lookup.batch.max-delay' = '100 ms'"));

            assertThat(Results.lines(sql, join("clicks", "k.id = d.id AND d.name <> 'u5'", "k.id, d.name")))
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 3000)
                            .map(n -> n % 1000)
                            .filter(n -> n != 5)
                            .mapToObj(n -> n + ", u" + n)
                            .toList());
            assertThat(lookups(proxy)).isBetween(1L, (long) mostQueries);
        }
    }

    @Test
    void keysStayDataAndMayBeNullOrImpossible() throws Exception {
        db.execute(
                "CREATE TABLE odd (n Nullable(UInt8), s String, u UUID, t DateTime('Europe/Berlin'), found Int8) ENGINE = Memory");
        String uuid = "0000000a-0000-0000-0000-000000000001";
        db.execute(
                "INSERT INTO odd VALUES (1, 'x''), (\\\\', '%1$s', 1729989000, 1), (1, 'x''), (\\\\', '%1$s', 1729992600, 2), (NULL, '', '%1$s', 1729989000, 3)"
                        .formatted(uuid));
        TableEnvironment sql = Tables.env();
        sql.executeSql(
                "CREATE TABLE dim (n INT, s STRING, u STRING, t TIMESTAMP(0), found INT)" + Tables.with(db, "odd"));
        String keys = """
                (SELECT id, n, CAST(s AS STRING) AS s, CAST(u AS STRING) AS u, t FROM (VALUES (1, 1, 'x''), (\\', '%1$s', %2$s),
                    (2, 257, 'x''), (\\', '%1$s', %2$s), (3, CAST(NULL AS INT), '', '%1$s', %2$s), (4, 1, 'x''), (\\', 'no uuid', %2$s),
                    (5, 1, 'x''), (\\', '%1$s', TIMESTAMP '1950-01-01 00:00:00')) AS v (id, n, s, u, t))""".formatted(uuid, "TIMESTAMP '2024-10-27 02:30:00'");

        assertThat(Results.lines(
                        sql, join(keys, "k.n = d.n AND k.s = d.s AND k.u = d.u AND k.t = d.t", "k.id, d.found")))
                .containsExactlyInAnyOrder("1, 1", "1, 2");
    }

    @Test
    void waitsOutAnOutage() throws Exception {
        try (FaultProxy proxy = FaultProxy.start(db)) {
            AtomicInteger failures = new AtomicInteger(5);
            proxy.setRule(request -> isLookup(request) && failures.getAndDecrement() > 0
                    ? Fault.reply(503, "No server is available")
                    : Fault.pass());
            TableEnvironment sql = Tables.env();
            sql.executeSql("CREATE TABLE dim (id INT, name STRING)" + through(proxy, "users"));

            assertThat(Results.lines(sql, join("(VALUES (7)) AS v (id)", "k.id = d.id", "d.name")))
                    .containsExactly("u7");
            assertThat(failures).hasNegativeValue();
        }
    }

    @Test
    void retriesAsOftenAsItIsTold() throws Exception {
        try (FaultProxy proxy = FaultProxy.start(db)) {
            AtomicInteger failures = new AtomicInteger(2);
            proxy.setRule(request -> isLookup(request) && failures.getAndDecrement() > 0
                    ? Fault.serverError(500, 202, "Too busy")
                    : Fault.pass());
            TableEnvironment sql = Tables.env();
            sql.executeSql(
                    "CREATE TABLE dim (id INT, name STRING)" + through(proxy, "users", "'lookup.max-retries' = '2'"));
            String query = join("(VALUES (7), (-7)) AS v (id)", "k.id = d.id", "d.name");

            assertThat(Results.lines(sql, query)).containsExactly("u7");
            failures.set(3);
            assertThat(Flink.failureOf(() -> Results.lines(sql, query)))
                    .contains("Gave up after 3 attempts", "Too busy");
        }
    }
}
