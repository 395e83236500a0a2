package org.apache.flink.connector.clickhouse.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.Loopback;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A URL of two servers, whose tables know nothing of each other. */
class EndpointsTest {
    private static final AtomicInteger TABLES = new AtomicInteger();
    private static EmbeddedClickHouse first;
    private static EmbeddedClickHouse second;

    private final String table = "t" + TABLES.incrementAndGet();

    @TempDir
    Path staging;

    @BeforeAll
    static void start() {
        first = EmbeddedClickHouse.start();
        second = EmbeddedClickHouse.builder().password(first.password()).start();
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
    }

    @BeforeEach
    void createTables() {
        Stream.of(first, second)
                .forEach(server -> server.execute("CREATE TABLE default." + table + " " + Event.DEDUPLICATING_TABLE));
    }

    private ClickHouseSink<Event> sink(String url, DeliveryGuarantee guarantee) {
        return ClickHouseSink.builder(Event.class)
                .setUrl(url)
                .setUsername(first.username())
                .setPassword(first.password())
                .setTable(table)
                .setDeliveryGuarantee(guarantee)
                .setStagingPath(staging.toUri().toString())
                .build();
    }

    private List<Long> ids(ClickHouseServer... servers) {
        return Stream.of(servers)
                .flatMap(server -> server.rows("SELECT id FROM default." + table).stream())
                .map(Long::valueOf)
                .sorted()
                .toList();
    }

    private static List<Long> range(long end) {
        return LongStream.range(0, end).boxed().toList();
    }

    @Test
    void subtasksSpreadOverTheServers() throws Exception {
        StreamExecutionEnvironment env = Flink.env();
        new Feed<>(Event.TYPE)
                .add(Event.range(0, 100))
                .end()
                .streamIn(env)
                .sinkTo(sink(first.url() + "," + second.url(), DeliveryGuarantee.AT_LEAST_ONCE))
                .setParallelism(2);

        env.execute();

        assertThat(ids(first)).hasSize(50);
        assertThat(ids(first, second)).isEqualTo(range(100));
    }

    @Test
    void aServerThatIsDownAtStartIsPassedOver() throws Exception {
        Flink.write(
                Event.range(0, 10),
                Event.TYPE,
                sink("http://127.0.0.1:" + Loopback.freePort() + "," + second.url(), DeliveryGuarantee.AT_LEAST_ONCE));

        assertThat(ids(second)).isEqualTo(range(10));
    }

    @Test
    void aServerThatGetsAnAlterLateIsWaitedFor() throws Exception {
        second.execute("ALTER TABLE default." + table + " DROP COLUMN amount");
        try (FaultProxy ahead = FaultProxy.start(first);
                FaultProxy late = FaultProxy.start(second)) {
            StreamExecutionEnvironment env = Flink.env();
            Feed<Event> feed = new Feed<>(Event.TYPE);
            feed.streamIn(env).sinkTo(sink(ahead.url() + "," + late.url(), DeliveryGuarantee.AT_LEAST_ONCE));
            JobClient job = env.executeAsync();
            Flink.awaitRunning(job);
            ahead.refuseConnections();
            feed.add(List.of(new Event(1, "a", 7))).end();
            // More requests than one attempt makes, so the sink has met the missing column.
            Await.until(() ->
                    late.requests().size() >= 6 || job.getJobExecutionResult().isDone());
            second.execute("ALTER TABLE default." + table + " ADD COLUMN amount Int32");
            Flink.await(job);
        }

        assertThat(second.rows("SELECT id, amount FROM default." + table)).containsExactly("1\t7");
    }

    @ParameterizedTest
    @EnumSource(names = {"AT_LEAST_ONCE", "EXACTLY_ONCE"})
    void aKilledServerIsAvoidedAndUsedAgainWhenItIsBack(DeliveryGuarantee guarantee) throws Exception {
        StreamExecutionEnvironment env = Flink.recoveringEnv();
        Feed<Event> feed = new Feed<>(Event.TYPE).add(Event.range(0, 100));
        feed.streamIn(env).sinkTo(sink(first.url() + "," + second.url(), guarantee));
        JobClient job = env.executeAsync();
        Await.until(() -> ids(first, second).size() == 100);
        EmbeddedClickHouse used = ids(first).isEmpty() ? second : first;
        EmbeddedClickHouse spare = ids(first).isEmpty() ? first : second;
        // After this, no batch is in doubt.
        Flink.cluster().triggerCheckpoint(job.getJobID()).get();

        used.kill();
        feed.add(Event.range(100, 200));
        Await.until(() -> ids(spare).contains(199L));
        used.restart();
        long next = 200;
        while (ids(used).size() == 100) {
            feed.add(Event.range(next, ++next));
            Thread.sleep(100);
        }
        feed.end();
        Flink.await(job);

        assertThat(ids(first, second)).isEqualTo(range(next));
        assertThat(feed.starts()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"AT_LEAST_ONCE, 0, 1", "AT_LEAST_ONCE, 1500, 2", "EXACTLY_ONCE, 1500, 1"})
    void aBatchInDoubtMovesOnlyIfItMayBeDoubled(DeliveryGuarantee guarantee, int outageMillis, int copies)
            throws Exception {
        Await.uptime(first, 2);
        Await.uptime(second, 2);
        try (FaultProxy one = FaultProxy.start(first);
                FaultProxy two = FaultProxy.start(second)) {
            AtomicLong lostAt = new AtomicLong();
            AtomicReference<FaultProxy> loser = new AtomicReference<>();
            for (FaultProxy proxy : List.of(one, two)) {
                proxy.setRule(request -> {
                    if (request.isInsert() && loser.compareAndSet(null, proxy)) {
                        lostAt.set(System.currentTimeMillis());
                        return Fault.dropReply();
                    }
                    boolean down =
                            proxy.equals(loser.get()) && System.currentTimeMillis() - lostAt.get() < outageMillis;
                    return down ? Fault.reply(502, "") : Fault.pass();
                });
            }
            StreamExecutionEnvironment env = Flink.recoveringEnv();
            new Feed<>(Event.TYPE)
                    .add(Event.range(0, 1))
                    .end()
                    .streamIn(env)
                    .sinkTo(sink(one.url() + "," + two.url(), guarantee));

            env.execute();

            assertThat(ids(first, second)).isEqualTo(Collections.nCopies(copies, 0L));
        }
    }
}
