package org.apache.flink.connector.clickhouse.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import io.flinkhouse.testkit.proxy.ProxiedRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.connector.clickhouse.options.ClickHouseOptions.RequestCompression;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Metrics;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The six limits, the requests that they lead to, and the metrics that report them. */
class BatchingTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private final String table = db.createTable(Event.DEDUPLICATING_TABLE);
    private FaultProxy proxy;

    @BeforeEach
    void startProxy() {
        proxy = FaultProxy.start(db);
    }

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    private RecordSinkBuilder<Event> sink() {
        return Sinks.to(db, table, ClickHouseSink.builder(Event.class))
                .setUrl(proxy.url())
                .setMaxTimeInBufferMS(600_000);
    }

    private long stored() {
        return db.queryLong("SELECT count() FROM " + table);
    }

    private static JobClient start(StreamExecutionEnvironment env, Feed<Event> feed, RecordSinkBuilder<Event> sink)
            throws Exception {
        feed.streamIn(env).sinkTo(sink.build());
        return env.executeAsync();
    }

    private static JobID run(List<Event> events, RecordSinkBuilder<Event> sink) throws Exception {
        JobClient job = start(Flink.env(), new Feed<>(Event.TYPE).add(events).end(), sink);
        Flink.await(job);
        return job.getJobID();
    }

    private static long count(JobID job, String counter) {
        return Metrics.of(job, counter, Counter.class).getCount();
    }

    @Test
    void eightIdenticalBatchesAreAllStored() throws Exception {
        List<Event> events = Collections.nCopies(8, Event.range(0, 5000)).stream()
                .flatMap(List::stream)
                .toList();
        JobID job = run(events, sink().setMaxBatchSize(5000));

        assertThat(stored()).isEqualTo(40_000);
        assertThat(proxy.inserts().stream().map(ProxiedRequest::bodyHash).distinct())
                .hasSize(1);
        assertThat(count(job, "triggeredByMaxBatchSizeCounter")).isEqualTo(8);
    }

    @Test
    void aSecondRunOfTheSameJobIsStoredToo() throws Exception {
        ClickHouseSink<Event> sink = sink().build();
        Flink.write(Event.range(0, 10), Event.TYPE, sink);
        Flink.write(Event.range(0, 10), Event.TYPE, sink);
        assertThat(stored()).isEqualTo(20);
    }

    @Test
    void noBatchIsLargerThanTheLimit() throws Exception {
        JobID job = run(Event.range(0, 2000), sink().setMaxBatchSizeInBytes(4000));

        assertThat(stored()).isEqualTo(2000);
        assertThat(proxy.inserts()).hasSizeBetween(10, 15).allMatch(insert -> insert.bodySize() <= 4000);
        assertThat(count(job, "triggeredByMaxBatchSizeInBytesCounter"))
                .isEqualTo(proxy.inserts().size() - 1);
    }

    @Test
    void aLargeRecordIsARowError() {
        assertThat(Flink.failureOf(
                        List.of(new Event(1, "x".repeat(2000), 1)),
                        Event.TYPE,
                        sink().setMaxRecordSizeInBytes(1000).build()))
                .contains("RowException", "1000");
    }

    @Test
    void aTrickleIsSentOnTime() throws Exception {
        Feed<Event> feed = new Feed<>(Event.TYPE);
        JobClient job = start(Flink.env(), feed, sink().setMaxTimeInBufferMS(50));
        for (int i = 1; i <= 3; i++) {
            long expected = i;
            feed.add(List.of(Event.of(i)));
            Await.until(() -> stored() == expected);
        }
        assertThat(count(job.getJobID(), "triggeredByMaxTimeInBufferMSCounter")).isEqualTo(3);
        Flink.cancel(job);
    }

    @Test
    void aCheckpointWaitsForEveryEarlierRecord() throws Exception {
        proxy.failNextInserts(Fault.delay(Duration.ofMillis(500)));
        Feed<Event> feed = new Feed<>(Event.TYPE).add(Event.range(0, 100));
        JobClient job = start(Flink.env("execution.checkpointing.interval", "1h"), feed, sink());
        feed.awaitEmitted();

        Flink.cluster().triggerCheckpoint(job.getJobID()).get();

        assertThat(stored()).isEqualTo(100);
        Flink.cancel(job);
    }

    @Test
    void aStalledServerHoldsTheStreamBack() throws Exception {
        proxy.setRule(request -> request.isInsert() ? Fault.neverReply() : Fault.pass());
        JobClient job = start(
                Flink.env(),
                new Feed<>(Event.TYPE).add(Event.range(0, 10_000)),
                sink().setMaxBatchSize(100).setMaxInFlightRequests(3).setMaxBufferedRequests(200));
        Await.until(() -> proxy.inserts().size() == 3);
        Await.until(() -> count(job.getJobID(), "numRecordsIn") >= 500);
        Flink.cancel(job);

        assertThat(count(job.getJobID(), "numRecordsIn")).isEqualTo(500);
        assertThat(proxy.inserts()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"AUTO,", "LZ4,lz4", "ZSTD,zstd"})
    void compression(RequestCompression compression, String encoding) throws Exception {
        run(Event.range(0, 100_000), sink().setCompression(compression));

        assertThat(db.query("SELECT count(), sum(amount) FROM " + table)).isEqualTo("100000\t49950000");
        assertThat(proxy.inserts().get(0).headers().get("content-encoding")).isEqualTo(encoding);
    }

    @Test
    void namesAreQuotedAndSettingsPinned() throws Exception {
        String odd = "odd-name.with `ticks\\ é";
        db.execute("CREATE TABLE `odd-name.with \\`ticks\\\\ é` " + Event.TABLE);
        run(
                Event.range(0, 3),
                sink().setTable(odd).setServerSetting("async_insert", "1").setServerSetting("log_comment", "a&b=c"));

        assertThat(db.queryLong("SELECT count() FROM `odd-name.with \\`ticks\\\\ é`"))
                .isEqualTo(3);
        assertThat(proxy.inserts().get(0).parameters())
                .containsEntry("async_insert", "0")
                .containsEntry("log_comment", "a&b=c")
                .containsEntry("deduplicate_insert", "enable")
                .containsEntry("input_format_native_allow_types_conversion", "0")
                .containsKey("insert_deduplication_token");
    }

    @Test
    void reportsEveryMetric() throws Exception {
        Await.uptime(db, 3);
        proxy.failNextInserts(Fault.dropReply());
        List<Event> events = new ArrayList<>(Event.range(0, 250));
        events.add(Event.of(-1));
        JobID job = run(events, sink().setMaxBatchSize(100).setDeadLetterHandler(DeadLetterHandler.skip()));

        assertThat(stored()).isEqualTo(250);
        Map.of(
                        "numRecordSend",
                        250,
                        "numRecordsSend",
                        250,
                        "numRequestSubmitted",
                        4,
                        "totalBatchRetries",
                        1,
                        "numOfDroppedRecords",
                        1,
                        "numRecordsOutErrors",
                        1,
                        "numOfDroppedBatches",
                        0)
                .forEach((name, expected) ->
                        assertThat(count(job, name)).as(name).isEqualTo((long) expected));
        assertThat(count(job, "numBytesSend"))
                .isEqualTo(proxy.inserts().stream()
                        .mapToLong(ProxiedRequest::bodySize)
                        .sum());
        Map.of(
                        "writeLatencyHistogram",
                        3,
                        "writeFailureLatencyHistogram",
                        1,
                        "actualRecordsPerBatch",
                        3,
                        "actualBytesPerBatch",
                        3,
                        "actualTimeInBuffer",
                        3)
                .forEach((name, expected) -> assertThat(
                                Metrics.of(job, name, Histogram.class).getCount())
                        .as(name)
                        .isEqualTo((long) expected));
        assertThat(Metrics.of(job, "actualRecordsPerBatch", Histogram.class)
                        .getStatistics()
                        .getMax())
                .isEqualTo(100);
        assertThat(Metrics.of(job, "writeLatencyHistogram", Histogram.class)
                        .getStatistics()
                        .getValues())
                .contains((Long) Metrics.of(job, "currentSendTime", Gauge.class).getValue());
    }
}
