package org.apache.flink.connector.clickhouse.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ManyTablesTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    @TempDir
    Path staging;

    private static List<String> tables(int count) {
        return Stream.generate(() -> db.createTable(Event.DEDUPLICATING_TABLE))
                .limit(count)
                .toList();
    }

    private RecordSinkBuilder<Event> sink(DeliveryGuarantee guarantee) {
        return Sinks.to(db, "", ClickHouseSink.builder(Event.class))
                .setDeliveryGuarantee(guarantee)
                .setStagingPath(staging.toUri().toString());
    }

    private static String census(List<String> tables) {
        return db.query(
                "SELECT count(), uniqExact(id), uniqExact(_table) FROM merge('^(" + String.join("|", tables) + ")$')");
    }

    @Test
    void exactlyOnceAcrossAFailureWithAMissingTable() throws Exception {
        List<String> tables = tables(5);
        StreamExecutionEnvironment env = Flink.recoveringEnv();
        new Feed<>(Event.TYPE)
                .add(Event.range(0, 500))
                .fail()
                .add(Event.range(500, 1001))
                .end()
                .streamIn(env)
                .sinkTo(sink(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTableSelector(event -> event.id == 1000 ? "missing" : tables.get((int) event.id % 5))
                        .setDeadLetterTable("letters")
                        .build());

        env.execute();

        assertThat(census(tables)).isEqualTo("1000\t1000\t5");
        assertThat(db.query("SELECT DISTINCT id % 5 FROM " + tables.get(3))).isEqualTo("3");
        assertThat(db.query("SELECT DISTINCT table, JSONExtractString(record, 'name') FROM letters"))
                .isEqualTo(db.name() + ".missing\tevent 1000");
    }

    @Test
    void everyTableIsFlushedByTimeAlone() throws Exception {
        List<String> tables = tables(8);
        StreamExecutionEnvironment env = Flink.env();
        new Feed<>(Event.TYPE)
                .add(Event.range(0, 8))
                .streamIn(env)
                .sinkTo(sink(DeliveryGuarantee.AT_LEAST_ONCE)
                        .setTableSelector(event -> tables.get((int) event.id))
                        .set(SinkOptions.TABLE_IDLE_TIMEOUT, Duration.ofMillis(10))
                        .setMaxInFlightRequests(1)
                        .setMaxTimeInBufferMS(300)
                        .build());
        JobClient job = env.executeAsync();

        Await.until(() -> census(tables).equals("8\t8\t8"));
        Flink.cancel(job);
    }

    /** {@code -Dtables=2000} gives the size of the manual's figure. */
    @Test
    void exactlyOnceAsksTheServerAboutAsOftenAsAtLeastOnce() throws Exception {
        List<String> tables = tables(Integer.getInteger("tables", 40));
        int rounds = 4;
        Map<DeliveryGuarantee, Integer> queries = new EnumMap<>(DeliveryGuarantee.class);
        for (DeliveryGuarantee guarantee : List.of(DeliveryGuarantee.AT_LEAST_ONCE, DeliveryGuarantee.EXACTLY_ONCE)) {
            try (FaultProxy proxy = FaultProxy.start(db)) {
                long start = System.nanoTime();
                StreamExecutionEnvironment env = Flink.env("execution.checkpointing.interval", "100ms");
                Feed<Event> feed = new Feed<>(Event.TYPE);
                feed.streamIn(env)
                        .sinkTo(sink(guarantee)
                                .setUrl(proxy.url())
                                .setTableSelector(event -> tables.get((int) (event.id % tables.size())))
                                .build());
                JobClient job = env.executeAsync();
                for (int round = 1; round <= rounds; round++) {
                    int inserts = round * tables.size();
                    feed.add(Event.range(inserts - tables.size(), inserts));
                    while (proxy.inserts().size() < inserts
                            && !job.getJobExecutionResult().isDone()) {
                        Thread.sleep(100);
                    }
                }
                feed.end();
                Flink.await(job);
                queries.put(guarantee, proxy.requests().size() - proxy.inserts().size());
                System.out.printf(
                        "%s, %d tables: %d inserts and %d other queries in %d s%n",
                        guarantee,
                        tables.size(),
                        proxy.inserts().size(),
                        queries.get(guarantee),
                        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
            }
        }

        assertThat(census(tables))
                .isEqualTo(2 * rounds * tables.size() + "\t" + rounds * tables.size() + "\t" + tables.size());
        // Seven to open a table in the writer and the committer, and a look at its columns before each later insert.
        assertThat(queries.get(DeliveryGuarantee.EXACTLY_ONCE)).isLessThan((7 + rounds) * tables.size() + 50);
    }

    @Test
    void rowsMoveWithinEachTable() throws Exception {
        List<String> tables = Stream.generate(() -> db.createTable("(id Int64, grp Int32, ver UInt64, gone UInt8)"
                        + " ENGINE = ReplacingMergeTree(ver, gone) ORDER BY (grp, id)"))
                .limit(2)
                .toList();
        TypeInformation<Row> type = Types.ROW_NAMED(new String[] {"id", "grp"}, Types.LONG, Types.INT);
        for (RowKind kind : List.of(RowKind.INSERT, RowKind.UPDATE_AFTER)) {
            int grp = kind == RowKind.INSERT ? 1 : 2;
            Flink.write(
                    List.of(Row.ofKind(kind, 0L, grp), Row.ofKind(kind, 1L, grp)),
                    type,
                    Sinks.to(db, "", ClickHouseSink.builder(type))
                            .setPrimaryKey("id")
                            .setTableSelector(
                                    row -> tables.get(row.<Long>getFieldAs(0).intValue()))
                            .build());
        }

        assertThat(tables)
                .map(table -> db.query("SELECT id, grp FROM " + table + " FINAL"))
                .containsExactly("0\t2", "1\t2");
    }

    @Test
    void aWrongPasswordFailsBeforeTheFirstRecord() {
        assertThat(Flink.failureAtStart(sink(DeliveryGuarantee.AT_LEAST_ONCE)
                        .setTableSelector(event -> event.name)
                        .setPassword("wrong")))
                .contains("the password is wrong");
    }

    @Test
    void sqlTakesTheTableFromAMetadataColumn() throws Exception {
        List<String> tables = tables(2);
        StreamTableEnvironment sql = Tables.env();
        sql.executeSql("CREATE TABLE events (target STRING METADATA FROM 'table', id BIGINT, name STRING, amount INT)"
                + Tables.with(db, tables.get(0)));

        sql.executeSql("INSERT INTO events (id, name, amount, target) VALUES (1, 'a', 10, '" + tables.get(1)
                        + "'), (2, 'b', 20, CAST(NULL AS STRING))")
                .await();

        assertThat(db.query("SELECT * FROM " + tables.get(1))).isEqualTo("1\ta\t10");
        assertThat(db.query("SELECT * FROM " + tables.get(0))).isEqualTo("2\tb\t20");
    }

    /** Buffers that each kept their largest size would hold 500 MB once every table has been hot. */
    @ParameterizedTest
    @EnumSource(names = {"AT_LEAST_ONCE", "EXACTLY_ONCE"})
    @EnabledIfSystemProperty(named = "measure", matches = "true")
    void heapAtFiveHundredTables(DeliveryGuarantee guarantee) throws Exception {
        List<String> tables = tables(500);
        long hotRows = 1000;
        long half = 500 * hotRows;
        long rows = half + 30_000;
        String text = "x".repeat(1000);
        Flink.write(
                Event.range(0, 1),
                Event.TYPE,
                Sinks.to(db, tables(1).get(0), ClickHouseSink.builder(Event.class))
                        .build());
        long before = liveHeap();
        StreamExecutionEnvironment env = Flink.env("execution.checkpointing.interval", "60s");
        env.fromSequence(0, rows - 1)
                .map(id -> new Event(id, text, 0), Event.TYPE)
                .sinkTo(sink(guarantee)
                        .setTableSelector(
                                event -> tables.get((int) (event.id < half ? event.id / hotRows : event.id % 500)))
                        .setMaxBatchSizeInBytes(24 << 20)
                        .setMaxTimeInBufferMS(10_000)
                        .setRetryTimeout(Duration.ofSeconds(10))
                        .build());

        JobClient job = env.executeAsync();
        long peak = 0;
        for (Future<?> done = job.getJobExecutionResult(); !done.isDone(); Thread.sleep(2000)) {
            peak = Math.max(peak, liveHeap() - before);
        }
        Flink.await(job);

        System.out.printf("%s: at most %d MiB of live heap for 500 tables%n", guarantee, peak >> 20);
        assertThat(census(tables)).isEqualTo(rows + "\t" + rows + "\t500");
        assertThat(peak).isLessThan(300L << 20);
        tables.forEach(table -> db.execute("DROP TABLE " + table + " SYNC"));
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
