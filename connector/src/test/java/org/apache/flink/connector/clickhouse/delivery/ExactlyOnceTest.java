package org.apache.flink.connector.clickhouse.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.data.ClickHouseFormat;
import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.proxy.Fault;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.connector.clickhouse.sink.ClickHouseAsyncSink;
import org.apache.flink.connector.clickhouse.sink.ClickHouseClientConfig;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.connector.clickhouse.sink.RecordSinkBuilder;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.EventConvertor;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExactlyOnceTest extends DeliveryTestBase {
    private static final String SMALL_WINDOW = Event.TABLE + " SETTINGS non_replicated_deduplication_window = 20";

    enum Input {
        TYPED,
        TYPED_UNALIGNED_UNCHAINED,
        RAW,
        ASYNC_SINK
    }

    private JobClient start(Input input) throws Exception {
        boolean unaligned = input == Input.TYPED_UNALIGNED_UNCHAINED;
        StreamExecutionEnvironment env =
                env(2, null, "execution.checkpointing.unaligned.enabled", String.valueOf(unaligned));
        if (unaligned) {
            env.disableOperatorChaining();
        }
        DataStream<Event> events = feed.streamIn(env);
        switch (input) {
            case RAW ->
                events.map(event -> event.id + "," + event.name + "," + event.amount)
                        .sinkTo(pointed(
                                        ClickHouseSink.textBuilder(ClickHouseFormat.CSV),
                                        DeliveryGuarantee.EXACTLY_ONCE)
                                .build());
            case ASYNC_SINK -> {
                ClickHouseAsyncSink<Event> sink = EventConvertor.sink(
                        new ClickHouseClientConfig(proxy.url(), db.username(), db.password(), db.name(), table));
                sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE);
                sink.setStagingPath(staging().toString());
                events.sinkTo(sink);
            }
            default -> events.sinkTo(exactlyOnce().build());
        }
        return start(env);
    }

    @ParameterizedTest
    @EnumSource
    void holdsAcrossTaskFailuresLostRepliesAndTheEndOfInput(Input input) throws Exception {
        proxy.failNextInserts(Fault.dropReply(), Fault.pass(), Fault.withholdReply(), Fault.dropReply());
        JobClient job = start(input);
        feed(900);
        Await.until(() -> proxy.inserts().size() >= 3);
        // Once while a stored batch is in doubt, and once with rows that no checkpoint holds.
        feed.fail().awaitEmitted();
        feed(500);
        feed.fail().awaitEmitted();
        feed(250);
        finish(job);

        assertThat(feed.starts()).isGreaterThanOrEqualTo(3);
        assertEachIdOnce();
        assertThat(files(staging(), ""))
                .allMatch(file -> file.getFileName().toString().startsWith("committed-"));
    }

    @Test
    void holdsAcrossRescalingUpAndDownWithStagedBatches() throws Exception {
        String savepoint = stageAndCancel(500, 2, null);
        assertThat(stored()).isZero();
        savepoint = stageAndCancel(500, 4, savepoint);
        assertThat(stored()).isEqualTo(500);
        finish(start(env(1, savepoint), exactlyOnce()));
        assertEachIdOnce();
    }

    @Test
    void aResumeDoesNotDependOnTheWindow() throws Exception {
        table = db.createTable(SMALL_WINDOW);
        JobClient job = start(env(2, null, NO_PERIODIC_CHECKPOINTS), exactlyOnce());
        feed(450);
        Flink.awaitRunning(job);
        feed.awaitEmitted();
        String savepoint = job.stopWithSavepoint(false, folder.toString(), SavepointFormatType.CANONICAL)
                .get();
        assertEachIdOnce();
        moveTheWindowOn();

        feed(150);
        finish(start(env(3, savepoint), exactlyOnce()));
        assertEachIdOnce();
    }

    private void moveTheWindowOn() {
        db.execute("INSERT INTO " + table + " (id, amount) SELECT number, -1 FROM numbers(30)"
                + " SETTINGS max_block_size = 1, min_insert_block_size_rows = 1, min_insert_block_size_bytes = 1,"
                + " insert_deduplication_token = 'others'");
        db.execute("DELETE FROM " + table + " WHERE amount = -1");
    }

    /** Leaves a savepoint whose one batch was sent and never answered. */
    private String cancelDuringCommit(Fault fault) throws Exception {
        String savepoint = stageAndCancel(50, 1, null);
        proxy.failNextInserts(fault);
        JobClient stalled = start(env(1, savepoint), exactlyOnce());
        Await.until(() -> !proxy.inserts().isEmpty());
        Flink.cancel(stalled);
        return savepoint;
    }

    @Test
    void aJobCancelledDuringACommitGoesOnAfterTheServerHasRestarted() throws Exception {
        String savepoint = cancelDuringCommit(Fault.withholdReply());
        Await.until(() -> stored() == 50);
        SERVER.get().stop();
        SERVER.get().restart();

        feed(20);
        finish(start(env(1, savepoint), exactlyOnce()));

        assertEachIdOnce();
    }

    @Test
    void aBatchInDoubtPastTheWindowOfASummingTableStopsTheJobUntilItIsResent() throws Exception {
        table = db.createTable(SMALL_WINDOW.replace("MergeTree", "SummingMergeTree"));
        String savepoint = cancelDuringCommit(Fault.neverReply());
        moveTheWindowOn();

        String failure = failureOf(start(env(1, savepoint), exactlyOnce()));
        assertThat(failure).contains("Cannot tell whether batch", "50 rows", "may have passed", "folds its rows");
        assertThat(stored()).isZero();

        String batch = found("sink.resend-batches set to (\\S+)\\.", failure);
        finish(start(env(1, savepoint), exactlyOnce().set(SinkOptions.RESEND_BATCHES, List.of(batch))));
        assertThat(db.query("SELECT sum(amount) FROM " + table)).isEqualTo("1225");
        assertThat(files(staging(), "rows-")).isEmpty();
    }

    @Test
    void aSavepointThatItsJobHasCommittedBeyondIsRefusedUntilTheReplayIsAccepted() throws Exception {
        JobClient job = start(env(2, null), exactlyOnce());
        feed(100);
        String savepoint = savepoint(job);
        feed(100);
        Await.until(() -> stored() == 200);
        Flink.cancel(job);

        assertThat(failureOf(start(env(3, savepoint), exactlyOnce())))
                .contains("would be stored twice", "set sink.accept-replay to true");
        assertEachIdOnce();

        finish(start(env(1, savepoint), exactlyOnce().set(SinkOptions.ACCEPT_REPLAY, true)));
        assertThat(stored()).isEqualTo(300);
    }

    @Test
    void aSavepointFromWhichAnotherJobHasGoneOnIsRefusedAndThatJobsOwnIsNot() throws Exception {
        String first = stageAndCancel(100, 1, null);
        String idle = stageAndCancel(0, 1, first);
        JobClient job = start(env(1, idle), exactlyOnce());
        feed(100);
        Await.until(() -> stored() == 200);
        String latest = savepoint(job);
        Flink.cancel(job);

        assertThat(failureOf(start(env(1, first), exactlyOnce()))).contains("sink.accept-replay");

        finish(start(env(1, latest), exactlyOnce()));
        assertEachIdOnce();
    }

    @Test
    void batchesAreStagedBesideTheCheckpointsAndFoundWhenThoseMove() throws Exception {
        RecordSinkBuilder<Event> oneLine = Sinks.to(db, table, ClickHouseSink.builder(Event.class))
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE);
        JobClient job = start(env(1, null, NO_PERIODIC_CHECKPOINTS), oneLine);
        feed(100);
        String savepoint = savepoint(job);
        Flink.cancel(job);
        assertThat(files(folder.resolve("checkpoints/flinkhouse-staging"), "batch-"))
                .isNotEmpty();

        feed(100);
        Path moved = folder.resolve("moved");
        finish(start(env(1, savepoint, "state.checkpoints.dir", moved.toUri().toString()), oneLine));

        assertEachIdOnce();
        assertThat(files(moved.resolve("flinkhouse-staging"), "committed-")).isNotEmpty();
        assertThatThrownBy(() -> start(Flink.recoveringEnv(), oneLine))
                .hasMessageContainingAll("checkpoint directory", "sink.staging-path");
    }

    @Test
    void sqlNeedsOneOptionToo() throws Exception {
        StreamTableEnvironment sql = StreamTableEnvironment.create(Flink.env());
        sql.getConfig().set("execution.checkpointing.interval", "100ms");
        sql.getConfig().set("state.checkpoints.dir", folder.toUri().toString());
        sql.executeSql("CREATE TABLE events (id BIGINT, name STRING, amount INT)"
                + Tables.with(db, table, "'sink.delivery-guarantee' = 'exactly-once'"));

        sql.executeSql("INSERT INTO events VALUES (0, 'a', 1)").await();

        assertThat(stored()).isOne();
        assertThat(files(folder.resolve("flinkhouse-staging"), "committed-")).isNotEmpty();
    }

    @Test
    void holdsInBatchModeWhenTheWriterAndTheCommitterFail() throws Exception {
        proxy.failNextInserts(Fault.dropReply(), Fault.pass(), Fault.pass(), Fault.reply(404, "fails the task"));
        feed(450);
        feed.fail();
        feed(300);
        feed.end();
        Flink.await(start(Flink.recoveringEnv("execution.runtime-mode", "BATCH"), exactlyOnce()));
        assertEachIdOnce();
        assertThat(stagedBatches()).isEmpty();
    }

    @Test
    void holdsWhenTheLastCommitFails() throws Exception {
        proxy.failNextInserts(Fault.pass(), Fault.reply(404, "fails the task"));
        feed(450);
        feed.end();
        Flink.await(start(
                env(1, null, "restart-strategy.fixed-delay.attempts", "3", "pipeline.auto-generate-uids", "false"),
                exactlyOnce()));
        assertEachIdOnce();
    }

    @Test
    void aJobThatTurnsToAtLeastOnceCommitsWhatWasStaged() throws Exception {
        String savepoint = stageAndCancel(250, 1, null);
        feed(50);
        finish(start(env(1, savepoint), Sinks.to(db, table, ClickHouseSink.builder(Event.class))));
        assertEachIdOnce();
    }

    @Test
    void aTableWithoutAWindowIsRefusedWithTheStatementThatMendsIt() throws Exception {
        table = db.createTable(Event.TABLE);
        feed(10);
        db.execute(found("Run: (ALTER TABLE .*)", failureOf(start(env(1, null), exactlyOnce()))));
        finish(start(env(1, null), exactlyOnce()));
        assertEachIdOnce();
    }

    @Test
    void checkpointsThatDoNotServeAreRefused() {
        assertThatThrownBy(() -> start(Flink.env(), exactlyOnce())).hasMessageContaining("needs checkpointing");
        assertThatThrownBy(() -> start(env(1, null, "execution.checkpointing.mode", "AT_LEAST_ONCE"), exactlyOnce()))
                .hasMessageContaining("mode: EXACTLY_ONCE");
        String last = "execution.checkpointing.checkpoints-after-tasks-finish.enabled";
        assertThatThrownBy(() -> start(env(1, null, last, "false"), exactlyOnce()))
                .hasMessageContaining("at the end of the input");
    }
}
