package org.apache.flink.connector.clickhouse.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.proxy.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exactly-once with records that keep coming while a commit runs. */
class RunningCommitsTest extends DeliveryTestBase {
    private static final AtomicInteger PASSED = new AtomicInteger();
    private static volatile boolean slow;
    private static volatile boolean gated;

    /** Keeps a checkpoint from completing until a record has followed it, however the threads are scheduled. */
    private static final class Gate implements MapFunction<Event, Event>, CheckpointedFunction {
        private static final long serialVersionUID = 1L;

        @Override
        public Event map(Event event) {
            return event;
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws InterruptedException {
            awaitRecords(gated ? 2 : 0);
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {}
    }

    @BeforeEach
    void slowDown() {
        slow = true;
        PASSED.set(0);
    }

    private static Event pace(Event event) throws InterruptedException {
        Thread.sleep(slow ? 1 : 0);
        PASSED.incrementAndGet();
        return event;
    }

    /** The sink is in the source's task, and each checkpoint ends one batch. Only a resumed job takes checkpoints by itself. */
    private JobClient start(String state, boolean asynchronous) throws Exception {
        // A minimum pause would hold back the checkpoints that the test asks for.
        StreamExecutionEnvironment env =
                env(1, state, "execution.checkpointing.interval", state == null ? "300d" : "100ms");
        DataStream<Event> events = feed.streamIn(env).map(RunningCommitsTest::pace);
        events.shuffle().map(new Gate()).uid("gate");
        if (asynchronous) {
            AsyncFunction<Event, Event> late = (event, result) -> CompletableFuture.delayedExecutor(
                            slow ? 200 : 0, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> result.complete(List.of(event)));
            events = AsyncDataStream.orderedWait(events, late, 1, TimeUnit.MINUTES, 1000)
                    .returns(Event.TYPE)
                    .uid("late");
        }
        events.sinkTo(exactlyOnce()
                        .setMaxBatchSize(100_000)
                        .setMaxTimeInBufferMS(600_000)
                        .build())
                .uid("sink");
        JobClient job = start(env);
        if (state == null) {
            Flink.awaitRunning(job);
            // Flink 2.3 takes a checkpoint at once, which must find no record.
            Flink.cluster().triggerCheckpoint(job.getJobID()).get(1, TimeUnit.MINUTES);
            feed(20_000);
        }
        return job;
    }

    private static void awaitRecords(int count) throws InterruptedException {
        int wanted = PASSED.get() + count;
        Await.until(() -> PASSED.get() >= wanted);
    }

    private static String checkpoint(JobClient job) throws Exception {
        gated = true;
        try {
            return Flink.cluster().triggerCheckpoint(job.getJobID()).get(1, TimeUnit.MINUTES);
        } finally {
            gated = false;
        }
    }

    private void finishFrom(String state, boolean asynchronous) throws Exception {
        slow = false;
        finish(start(state, asynchronous));
        assertEachIdOnce();
        assertThat(stagedBatches()).isEmpty();
    }

    @Test
    void aLaterCheckpointHoldsTheBatchesOfACommitThatHasNotEnded() throws Exception {
        proxy.failNextInserts(Fault.neverReply());
        JobClient job = start(null, false);
        awaitRecords(10);
        checkpoint(job);
        Await.until(() -> proxy.inserts().size() == 1);

        awaitRecords(10);
        String later = checkpoint(job);
        Flink.cancel(job);

        assertThat(stored()).isZero();
        finishFrom(later, false);
    }

    @Test
    void theWriterWaitsOnceItIsTwoCheckpointsAhead() throws Exception {
        proxy.failNextInserts(Fault.neverReply());
        JobClient job = start(null, false);
        for (int i = 0; i < 2; i++) {
            awaitRecords(10);
            checkpoint(job);
        }

        Await.until(() -> {
            int before = PASSED.get();
            Uninterruptibles.sleepUninterruptibly(200, TimeUnit.MILLISECONDS);
            return PASSED.get() == before;
        });
        assertThat(PASSED.get()).isLessThan(20_000);
        assertThat(stagedBatches()).hasSize(2);
    }

    @Test
    void aCommitThatFailsEndsTheTaskWithNoFurtherCheckpoint() throws Exception {
        proxy.failNextInserts(Fault.reply(404, "fails the task"));
        JobClient job = start(null, false);
        awaitRecords(10);
        checkpoint(job);

        Await.until(() -> feed.starts() == 2);
        slow = false;
        feed.awaitEmitted();
        stop(job);
        assertEachIdOnce();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJobThatIsStoppedHasStoredAllThatItStaged(boolean asynchronous) throws Exception {
        Fault delay = Fault.delay(Duration.ofMillis(500));
        proxy.failNextInserts(delay, delay);
        JobClient job = start(null, asynchronous);
        awaitRecords(300);
        checkpoint(job);
        awaitRecords(10);

        String savepoint = stop(job);

        assertThat(stagedBatches()).isEmpty();
        assertThat(stored()).isPositive();
        finishFrom(savepoint, asynchronous);
    }

    private String stop(JobClient job) throws Exception {
        return job.stopWithSavepoint(false, folder.toString(), SavepointFormatType.CANONICAL)
                .get();
    }
}
