package org.apache.flink.connector.clickhouse.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.connector.clickhouse.sink.RecordSinkBuilder;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StagedFilesTest extends DeliveryTestBase {
    private static final String FIXTURE_DATABASE = "flinkhouse_fixture";

    @ParameterizedTest
    @ValueSource(strings = {"missing", "damaged"})
    void aLostFileStopsTheJobUntilItIsSkipped(String what) throws Exception {
        String savepoint = stageAndCancel(300, 1, null);
        Path file = stagedBatches().get(0);
        if (what.equals("missing")) {
            Files.delete(file);
        } else {
            byte[] content = Files.readAllBytes(file);
            content[content.length / 2] ^= 1;
            Files.write(file, content);
        }
        long lost = 100;

        String failure = failureOf(start(env(1, savepoint), exactlyOnce()));
        assertThat(failure).contains(file.toString(), what);

        String batch = found("sink.skip-batches set to (\\S+),", failure);
        finish(start(env(1, savepoint), exactlyOnce().set(SinkOptions.SKIP_BATCHES, List.of(batch))));
        assertThat(db.query("SELECT count(), min(id) FROM " + table)).isEqualTo((fed - lost) + "\t" + lost);
    }

    @Test
    void aJobWhoseCheckpointsWouldGoWithItRestartsUntilTheUserActs() throws Exception {
        String savepoint = stageAndCancel(300, 1, null);
        Path file = stagedBatches().get(0);
        Files.delete(file);
        JobClient job = start(Flink.recoveringEnv("execution.savepoint.path", savepoint), exactlyOnce());
        Await.until(() ->
                Flink.cluster().getExecutionGraph(job.getJobID()).join().getStatusTimestamp(JobStatus.RESTARTING) > 0);

        Files.createFile(file.resolveSibling("done-0"));
        finish(job);
        assertThat(stored()).isEqualTo(200);
    }

    @Test
    void aSavepointStaysWholeWhenItsJobFallsBackBehindIt() throws Exception {
        JobClient job = start(env(1, null, NO_PERIODIC_CHECKPOINTS), exactlyOnce());
        feed(250);
        String savepoint = savepoint(job);
        feed.fail();
        Await.until(() -> feed.starts() == 2);
        savepoint(job);
        Flink.cancel(job);

        finish(start(env(1, savepoint), exactlyOnce()));
        assertEachIdOnce();
    }

    @Test
    void batchesOfAnAbortedCheckpointGoAndThoseOfAnotherJobStay() throws Exception {
        String othersSavepoint = stageAndCancel(200, 1, null);
        List<Path> others = stagedBatches();
        String othersTable = table;

        table = db.createTable(Event.DEDUPLICATING_TABLE);
        RecordSinkBuilder<Event> eager = exactlyOnce().set(SinkOptions.STAGING_ORPHAN_AGE, Duration.ZERO);
        JobClient job = start(env(1, null, NO_PERIODIC_CHECKPOINTS), eager);
        // Like an aborted checkpoint, a savepoint takes the batches from the writer and commits none.
        savepoint(job);
        assertThat(stagedBatches()).hasSizeGreaterThan(others.size());
        feed.fail();
        Await.until(() -> feed.starts() == 3);
        Flink.awaitRunning(job);
        feed.awaitEmitted();
        job.stopWithSavepoint(false, folder.toString(), SavepointFormatType.CANONICAL)
                .get();
        assertEachIdOnce();
        assertThat(stagedBatches()).isEqualTo(others);

        table = othersTable;
        finish(start(env(1, othersSavepoint), exactlyOnce()));
        assertEachIdOnce();
    }

    @Test
    void whatAnEarlierJobStagedAfterTheSavepointGoesOnceItIsOld() throws Exception {
        JobClient first = start(env(1, null, NO_PERIODIC_CHECKPOINTS), exactlyOnce());
        feed(100);
        String savepoint = savepoint(first);
        feed(100);
        savepoint(first);
        Flink.cancel(first);

        JobClient second = start(env(1, savepoint), exactlyOnce());
        Await.until(() -> stored() == fed);
        String later = second.stopWithSavepoint(false, folder.toString(), SavepointFormatType.CANONICAL)
                .get();
        assertThat(stagedBatches()).isNotEmpty();

        finish(start(env(2, later), exactlyOnce().set(SinkOptions.STAGING_ORPHAN_AGE, Duration.ZERO)));
        assertThat(stagedBatches()).isEmpty();
        assertEachIdOnce();
    }

    @Test
    void aFullFileSystemIsReportedWithTheRoomThatIsNeeded() throws Exception {
        String small = SmallFileSystem.SCHEME + "://" + staging();
        JobClient job = start(
                env(
                        2,
                        null,
                        "restart-strategy.type",
                        "none",
                        NO_PERIODIC_CHECKPOINTS[0],
                        "1h",
                        NO_PERIODIC_CHECKPOINTS[2],
                        "1h"),
                exactlyOnce().setStagingPath(small));
        feed(20_000);

        assertThat(failureOf(job))
                .containsPattern("No space left on device\\. .* needed [1-9]\\d* KiB .* needs about \\d+ MiB")
                .contains("shorten execution.checkpointing.interval");
    }

    /** Flink 1.17 wrote the fixtures, in another directory. Every later release has to restore them. */
    @ParameterizedTest
    @ValueSource(strings = {"/savepoint-v1", "/savepoint-0.1.0"})
    void restoresTheKeptSavepoint(String fixture) throws Exception {
        copy(Path.of(getClass().getResource(fixture).toURI()), folder);
        createFixtureTable();
        feed(300);
        finish(start(
                env(3, folder.resolve("savepoint").toString()),
                exactlyOnce().setDatabase(FIXTURE_DATABASE).setTable("events")));

        assertEachIdOnce();
        assertThat(db.queryLong("SELECT countIf(name = concat('event ', toString(id)) AND amount = id) FROM " + table))
                .isEqualTo(300);
        assertThat(proxy.inserts().stream()
                        .filter(insert -> insert.deduplicationToken().matches("\\d-2-0-.*")))
                .hasSize(4);
    }

    /** For a new format version: {@code -Dfixture=DIRECTORY}. The old fixtures stay. */
    @Test
    @EnabledIfSystemProperty(named = "fixture", matches = ".+")
    void writesAFixture() throws Exception {
        createFixtureTable();
        StreamExecutionEnvironment env = env(2, null, NO_PERIODIC_CHECKPOINTS);
        JobClient job = start(
                env,
                exactlyOnce().setDatabase(FIXTURE_DATABASE).setTable("events").setMaxTimeInBufferMS(600_000));
        feed(250);
        Path savepoint = Path.of(URI.create(savepoint(job)));
        assertThat(stagedBatches()).hasSize(4);
        // The metadata labels each piece of state with a path, which nothing opens.
        Path metadata = savepoint.resolve("_metadata");
        String label = "/" + "x".repeat(folder.toString().length() - 1);
        Files.writeString(
                metadata,
                Files.readString(metadata, StandardCharsets.ISO_8859_1).replace(folder.toString(), label),
                StandardCharsets.ISO_8859_1);
        copy(savepoint, Path.of(System.getProperty("fixture"), "savepoint"));
        copy(staging(), Path.of(System.getProperty("fixture"), "staging"));
    }

    private void createFixtureTable() {
        table = FIXTURE_DATABASE + ".events";
        db.execute("CREATE DATABASE IF NOT EXISTS " + FIXTURE_DATABASE);
        db.execute("CREATE OR REPLACE TABLE " + table + " " + Event.DEDUPLICATING_TABLE);
    }

    private static void copy(Path from, Path to) throws IOException {
        for (Path file : files(from, "")) {
            Path target = to.resolve(from.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
    }
}
