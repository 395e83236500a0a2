package org.apache.flink.connector.clickhouse.internal.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.clickhouse.core.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.batch.Payload;
import org.apache.flink.connector.clickhouse.core.delivery.Batch;
import org.apache.flink.connector.clickhouse.core.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.exactlyonce.Preconditions;
import org.apache.flink.connector.clickhouse.core.exactlyonce.StagedBatch;
import org.apache.flink.connector.clickhouse.core.schema.Column;
import org.apache.flink.connector.clickhouse.internal.config.SinkConfig;
import org.apache.flink.connector.clickhouse.internal.job.JobMode;
import org.apache.flink.connector.clickhouse.internal.job.WriterContext;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.core.fs.Path;

/** Writes one writer's batches to files, and hands them to the committer at each checkpoint. */
@Internal
public final class Stager implements Closeable {
    private final Path ofThisSink;
    private final WriterDirectory directory;
    private final Orphans orphans;
    private final Map<Destination, List<String>> checkedColumns = new WeakHashMap<>();
    private long lastCheckpoint;
    private long handedOver;
    private long next;

    public Stager(SinkConfig config, String sinkId, WriterContext context, JobMode mode, Orphans orphans) {
        this.orphans = orphans;
        // The same for every attempt of this sink in this job, and for nothing else.
        Map<String, String> scope = context.metrics().getAllVariables();
        UUID owner =
                UUID.nameUUIDFromBytes((sinkId + scope.get("<job_id>") + scope.get("<operator_id>")).getBytes(UTF_8));
        String staging = config.options().get(SinkOptions.STAGING_PATH);
        try {
            Path given = new Path(staging, owner.toString());
            ofThisSink = given.makeQualified(given.getFileSystem());
            directory = WriterDirectory.fresh(ofThisSink, context.subtask(), context.parallelism(), context.attempt());
            orphans.adoptEarlierAttempts(
                    ofThisSink, context.subtask(), context.parallelism(), context.restoredCheckpoint(), mode);
            if (!directory.path.getFileSystem().mkdirs(directory.path)) {
                throw new IOException("the directory cannot be created");
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot stage batches under " + staging + ": " + e.getMessage(), e);
        }
        lastCheckpoint = context.restoredCheckpoint().orElse(0);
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
        if (!columns.equals(checkedColumns.get(destination))) {
            Preconditions.check(destination, columns);
            checkedColumns.put(destination, columns);
        }
    }

    /** Numbers the batch, and returns the work of writing it. */
    public Runnable prepare(Destination destination, Payload payload, boolean ordered) {
        // Raw input shows its columns only in its header.
        check(destination, payload.columns());
        Batch batch = new Batch(destination, directory.batchName(next), payload, ordered);
        Path file = directory.file(WriterDirectory.BATCH, next++, lastCheckpoint);
        return () -> {
            try (OutputStream out = StagingFiles.create(file)) {
                StagedBatch.write(batch, out);
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot stage a batch as " + file + ": " + e.getMessage(), e);
            }
        };
    }

    /** The batches since the last call, all of which are written. */
    public List<StagedRange> handOver() {
        long first = handedOver;
        handedOver = next;
        return first == next
                ? List.of()
                : List.of(new StagedRange(directory.relativePath(), lastCheckpoint, first, next));
    }

    /** Notes a checkpoint, and returns the directory of all the sink's writers. */
    public String checkpointed(long checkpointId) {
        lastCheckpoint = checkpointId;
        return ofThisSink.getName();
    }

    public void endInput() {
        orphans.endInput(ofThisSink);
    }

    /** Deletes the batches that no checkpoint can hold. */
    @Override
    public void close() throws IOException {
        for (long sequence = handedOver; sequence < next; sequence++) {
            StagingFiles.delete(directory.file(WriterDirectory.BATCH, sequence, lastCheckpoint));
        }
        if (handedOver == 0) {
            directory.removeIfEmpty();
        }
    }
}
