package org.apache.flink.connector.clickhouse.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.EmbeddedCluster;
import io.flinkhouse.testkit.Loopback;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.EventConvertor;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that write to a Distributed table over two servers of weights 1 and 2, through it and around it. */
class ShardsTest {
    private static final String REPLACING =
            "(id Int64, name String, version UInt64, gone UInt8) ENGINE = ReplacingMergeTree(version, gone) ORDER BY id";
    private static final TypeInformation<Row> ROW =
            Types.ROW_NAMED(new String[] {"id", "name"}, Types.LONG, Types.STRING);
    private static final AtomicInteger TABLES = new AtomicInteger();
    private static EmbeddedCluster cluster;
    private static EmbeddedClickHouse entry;

    private FaultProxy first;
    private FaultProxy second;

    @TempDir
    Path staging;

    @BeforeAll
    static void start() {
        cluster = EmbeddedCluster.start(1, 2);
        entry = cluster.servers().get(0);
        cluster.executeOnAll("CREATE DATABASE db");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void startProxies() {
        first = FaultProxy.start(entry);
        second = FaultProxy.start(cluster.servers().get(1));
    }

    @AfterEach
    void stopProxies() {
        first.close();
        second.close();
    }

    private static String distributed(String definition, String key) {
        String table = "t" + TABLES.incrementAndGet();
        cluster.executeOnAll("CREATE TABLE db." + table + "_local " + definition);
        cluster.executeOnAll("CREATE TABLE db." + table + " AS db." + table + "_local ENGINE = Distributed("
                + cluster.name() + ", db, " + table + "_local, " + key + ")");
        return table;
    }

    private <T, B extends ClickHouseSinkBuilder<T, B>> B to(String table, boolean direct, B builder) {
        builder.setUrl(first.url() + "," + second.url())
                .setUsername(entry.username())
                .setPassword(entry.password())
                .setDatabase("db")
                .setTable(table)
                .setStagingPath(staging.toUri().toString());
        return direct ? builder.setDirectShardWrites(true).setShardUrls(first.url(), second.url()) : builder;
    }

    /** The rows, the distinct ids and the rows on the wrong shard. */
    private static String census(String table, String key) {
        return entry.query(
                "SELECT count(), uniqExact(id), countIf(_shard_num != if(" + key + " % 3 = 0, 1, 2)) FROM db." + table);
    }

    @ParameterizedTest
    @CsvSource({"true, AT_LEAST_ONCE", "false, AT_LEAST_ONCE", "true, EXACTLY_ONCE", "false, EXACTLY_ONCE"})
    void lostRepliesDoubleNothing(boolean direct, DeliveryGuarantee guarantee) throws Exception {
        String table = distributed(Event.DEDUPLICATING_TABLE, "cityHash64(name)");
        Await.uptime(entry, 3);
        Await.uptime(cluster.servers().get(1), 3);
        first.failNextInserts(Fault.dropReply(), Fault.pass(), Fault.dropReply());
        second.failNextInserts(Fault.dropReply(), Fault.pass(), Fault.dropReply());
        StreamExecutionEnvironment env = Flink.recoveringEnv();
        Feed<Event> feed = new Feed<>(Event.TYPE).add(Event.range(0, 1500));
        if (guarantee == DeliveryGuarantee.EXACTLY_ONCE) {
            feed.fail();
        }
        feed.add(Event.range(1500, 3000))
                .end()
                .streamIn(env)
                .sinkTo(to(table, direct, ClickHouseSink.builder(Event.class))
                        .setDeliveryGuarantee(guarantee)
                        .setMaxBatchSize(400)
                        .build());

        env.execute();

        assertThat(census(table, "cityHash64(name)")).isEqualTo("3000\t3000\t0");
        assertThat(Stream.concat(first.inserts().stream(), second.inserts().stream()))
                .isNotEmpty()
                .allMatch(insert -> insert.query().contains("_local") == direct);
    }

    @Test
    void aRandomKeyIsExactlyOnceOnlyWithDirectWrites() throws Exception {
        String table = distributed(Event.DEDUPLICATING_TABLE, "rand()");
        second.failNextInserts(Fault.dropReply());
        Function<Boolean, Callable<?>> job = direct -> () -> {
            StreamExecutionEnvironment env = Flink.recoveringEnv();
            new Feed<>(Event.TYPE)
                    .add(Event.range(0, 1000))
                    .end()
                    .streamIn(env)
                    .sinkTo(to(table, direct, ClickHouseSink.builder(Event.class))
                            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                            .build());
            return env.execute();
        };

        assertThat(Flink.failureOf(job.apply(false))).contains("rand(), does not follow from the row");
        job.apply(true).call();

        assertThat(entry.query("SELECT count(), uniqExact(id), uniqExact(_shard_num) FROM db." + table))
                .isEqualTo("1000\t1000\t2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangelogInSql(boolean direct) throws Exception {
        String table = distributed(REPLACING, "intHash64(id)");
        List<Row> changes = new ArrayList<>();
        for (long id = 0; id < 30; id++) {
            changes.add(Row.ofKind(RowKind.INSERT, id, "old"));
            changes.add(Row.ofKind(RowKind.UPDATE_BEFORE, id, "old"));
            changes.add(Row.ofKind(RowKind.UPDATE_AFTER, id, "new"));
            if (id >= 20) {
                changes.add(Row.ofKind(RowKind.DELETE, id, "new"));
            }
        }
        StreamExecutionEnvironment env = Flink.env();
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        sql.executeSql(
                "CREATE TABLE target (id BIGINT, name STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'clickhouse',"
                        + " 'url' = '" + entry.url() + "', 'username' = '" + entry.username() + "', 'password' = '"
                        + entry.password()
                        + "', 'database' = 'db', 'table' = '" + table + "'"
                        + (direct
                                ? ", 'sink.direct-shard-writes' = 'true', 'sink.shard-urls' = '" + first.url() + ";"
                                        + second.url() + "'"
                                : "")
                        + ")");

        sql.fromChangelogStream(new Feed<>(ROW).add(changes).end().streamIn(env))
                .executeInsert("target")
                .await();

        assertThat(entry.query("SELECT count(), max(id), groupUniqArray(name) FROM db." + table + " FINAL"))
                .isEqualTo("20\t19\t['new']");
        assertThat(census(table, "intHash64(id)")).endsWith("\t30\t0");
        assertThat(second.inserts().isEmpty()).isEqualTo(!direct);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangelogIsRefusedUnderARandomKey(boolean direct) {
        String table = distributed(REPLACING, "rand()");

        assertThat(Flink.failureOf(
                        List.of(Row.of(1L, "a"), Row.ofKind(RowKind.DELETE, 1L, "a")),
                        ROW,
                        to(table, direct, ClickHouseSink.builder(ROW)).build()))
                .contains("its sharding key, rand(), spreads a row's changes over the shards");
    }

    @Test
    void aRowThatChangesItsShardLeavesTheOldOne() throws Exception {
        String table = distributed(REPLACING, "javaHash(name)");

        Flink.write(
                List.of(Row.of(1L, "c"), Row.ofKind(RowKind.UPDATE_AFTER, 1L, "d")),
                ROW,
                to(table, true, ClickHouseSink.builder(ROW)).setPrimaryKey("id").build());

        assertThat(entry.query("SELECT _shard_num, name FROM db." + table + " FINAL"))
                .isEqualTo("2\td");
    }

    @Test
    void theDocumentedSinkWritesToTheShardsOfManyTables() throws Exception {
        List<String> tables = List.of(distributed(Event.TABLE, "id"), distributed(Event.TABLE, "xxHash64(name)"));
        ClickHouseAsyncSink<Event> sink = EventConvertor.sink(
                new ClickHouseClientConfig(entry.url(), entry.username(), entry.password(), "db", "unused"));
        sink.setDirectShardWrites(true);
        sink.set(SinkOptions.SHARD_URLS, List.of(first.url(), second.url()));
        sink.setTableSelector(event -> tables.get((int) event.id % 2));

        Flink.write(Event.range(0, 600), Event.TYPE, sink);

        assertThat(census(tables.get(0), "id")).isEqualTo("300\t300\t0");
        assertThat(census(tables.get(1), "xxHash64(name)")).isEqualTo("300\t300\t0");
    }

    @Test
    void aShardThatCannotBeReachedFailsTheFirstStartAtOnce() {
        String nobody = "http://127.0.0.1:" + Loopback.freePort();
        assertThat(Flink.failureAtStart(to(distributed(Event.TABLE, "id"), true, ClickHouseSink.builder(Event.class))
                        .setShardUrls(first.url(), nobody)))
                .contains("Cannot reach ClickHouse at the URL " + nobody);
    }
}
