package org.apache.flink.connector.clickhouse.internal.write.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CountingOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.clickhouse.core.type.Column;
import org.apache.flink.connector.clickhouse.core.write.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.write.batch.Payload;
import org.apache.flink.connector.clickhouse.core.write.delivery.Batch;
import org.apache.flink.connector.clickhouse.core.write.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.write.exactlyonce.Preconditions;
import org.apache.flink.connector.clickhouse.core.write.exactlyonce.StagedBatch;
import org.apache.flink.connector.clickhouse.internal.job.Checkpoints;
import org.apache.flink.connector.clickhouse.internal.job.JobMode;
import org.apache.flink.connector.clickhouse.internal.job.WriterContext;
import org.apache.flink.connector.clickhouse.internal.write.deadletter.DeadLetterTable;
import org.apache.flink.connector.clickhouse.internal.write.deadletter.DeadLetterTarget;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes one writer's batches to files, and hands them to the committer at each checkpoint. */
@Internal
public final class Stager implements Closeable {
    private final String stagingPath;
    private final Path ofThisSink;
    private final WriterDirectory directory;
    private final Orphans orphans;
    private final RewindCheck replays;
    private final SpaceEstimate space;
    private final RunningCommits commits;
    private final Preconditions preconditions = new Preconditions();
    private final Map<Destination, Set<List<String>>> checkedColumns = new WeakHashMap<>();
    private long lastCheckpoint;
    private long handedOver;
    private long next;

    public Stager(
            StagingPaths paths,
            String sinkId,
            WriterContext context,
            JobMode mode,
            Checkpoints checkpoints,
            Orphans orphans) {
        space = new SpaceEstimate(mode == JobMode.BATCH ? -1 : checkpoints.intervalMillis(), context.parallelism());
        this.orphans = orphans;
        // The same for every attempt of this sink in this job, and for nothing else.
        Map<String, String> scope = context.metrics().getAllVariables();
        UUID owner =
                UUID.nameUUIDFromBytes((sinkId + scope.get("<job_id>") + scope.get("<operator_id>")).getBytes(UTF_8));
        stagingPath = paths.own();
        try {
            Path given = new Path(stagingPath, owner.toString());
            ofThisSink = given.makeQualified(given.getFileSystem());
            directory = WriterDirectory.fresh(ofThisSink, context.subtask(), context.parallelism(), context.attempt());
            orphans.adoptEarlierAttempts(
                    ofThisSink, context.subtask(), context.parallelism(), context.restoredCheckpoint(), mode);
            if (!directory.path.getFileSystem().mkdirs(directory.path)) {
                throw new IOException("the directory cannot be created");
            }
        } catch (IOException e) {
            throw cannotStage(e);
        }
        replays = new RewindCheck(paths, ofThisSink);
        lastCheckpoint = context.restoredCheckpoint().orElse(0);
        commits = new RunningCommits(directory.relativePath(), context.mailbox());
    }

    private UncheckedIOException cannotStage(IOException cause) {
        return new UncheckedIOException("Cannot stage batches under " + stagingPath + ": " + cause.getMessage(), cause);
    }

    /** Refuses a restored state after which rows were committed, unless the user accepts them twice. */
    public void checkRestored(Map<String, Long> stagedUnder, boolean acceptsReplay) {
        try {
            replays.check(stagedUnder, lastCheckpoint, acceptsReplay);
        } catch (IOException e) {
            throw cannotStage(e);
        }
    }

    /** Within the staging path. */
    public String directory() {
        return directory.relativePath();
    }

    public String stagingPath() {
        return stagingPath;
    }

    /** Refuses a table that cannot take these records exactly once. */
    public void inspect(Destination destination, BatchEncoder<?> encoder) {
        check(
                destination,
                encoder.columns()
                        .orElseGet(() -> destination.schema().columns().stream()
                                .map(Column::name)
                                .collect(Collectors.toList())));
    }

    private void check(Destination destination, List<String> columns) {
        Set<List<String>> checked = checkedColumns.computeIfAbsent(destination, any -> new HashSet<>());
        if (!checked.contains(columns)) {
            preconditions.require(destination, columns);
            checked.add(columns);
        }
    }

    /** Numbers the batch, and returns the work of writing it. */
    public Runnable prepare(Destination destination, Payload payload, boolean ordered) {
        // Raw input shows its columns only in its header.
        check(destination, payload.columns());
        Batch batch = new Batch(destination, directory.batchName(next), payload, ordered);
        Path file = directory.file(WriterDirectory.BATCH, next++, lastCheckpoint);
        return () -> {
            try (CountingOutputStream out = new CountingOutputStream(StagingFiles.create(file))) {
                StagedBatch.write(batch, out);
                space.staged(out.getCount());
            } catch (IOException e) {
                throw new UncheckedIOException(
                        "Cannot stage a batch as " + file + ": " + e.getMessage()
                                + space.advice(e, payload.bytes().size()),
                        e);
            }
        };
    }

    /** The target that the writer is to use in place of this one. A handler gets its letters at once. */
    public @Nullable DeadLetterTarget staging(@Nullable DeadLetterTarget target) {
        return target instanceof DeadLetterTable
                ? new StagedLetterTarget(target, () -> directory.file(WriterDirectory.BATCH, next++, lastCheckpoint))
                : target;
    }

    public void recordArrived() {
        commits.recordArrived();
    }

    /** The batches that are still being committed, and those since the last call, all of which are written. */
    public List<StagedRange> handOver(WriterFacts writer) {
        List<StagedRange> ranges = new ArrayList<>(commits.handOver());
        if (handedOver < next) {
            ranges.add(new StagedRange(stagingPath, directory(), lastCheckpoint, handedOver, next, writer));
        }
        handedOver = next;
        return ranges;
    }

    /** Notes a checkpoint, and returns the directory of all the sink's writers. */
    public String checkpointed(long checkpointId) {
        lastCheckpoint = checkpointId;
        space.checkpointed();
        return ofThisSink.getName();
    }

    public void endInput() {
        orphans.endInput(ofThisSink);
    }

    /** Deletes the batches that no checkpoint can hold. */
    @Override
    public void close() throws IOException {
        commits.close();
        for (long sequence = handedOver; sequence < next; sequence++) {
            StagingFiles.delete(directory.file(WriterDirectory.BATCH, sequence, lastCheckpoint));
        }
        if (handedOver == 0) {
            directory.removeIfEmpty();
        }
    }
}
