package org.apache.flink.connector.clickhouse.internal.write.staging;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.clickhouse.core.server.transport.Backoff;
import org.apache.flink.connector.clickhouse.core.write.delivery.DeliveryListener;
import org.apache.flink.connector.clickhouse.core.write.delivery.SenderPool;
import org.apache.flink.connector.clickhouse.exception.ConnectorException;
import org.apache.flink.connector.clickhouse.internal.job.Checkpoints;
import org.apache.flink.connector.clickhouse.internal.job.JobMode;
import org.apache.flink.connector.clickhouse.internal.write.spec.SinkSpec;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Inserts the staged batches of completed checkpoints, and records each one. It connects when it first has work. */
@Internal
public final class StagedCommitter implements Committer<StagedRange> {
    private final SinkSpec<?> spec;
    private final Supplier<DeliveryListener> listener;
    private final JobMode mode;
    private final Checkpoints checkpoints;
    private final SenderPool inOrder = new SenderPool(1);
    private @Nullable CommitWorkers workers;
    private @Nullable RunningCommits running;

    /** @param listener asked on the task's thread before each commit */
    public StagedCommitter(
            SinkSpec<?> spec, JobMode mode, Checkpoints checkpoints, Supplier<DeliveryListener> listener) {
        this.mode = mode;
        this.checkpoints = checkpoints;
        this.spec = spec;
        this.listener = listener;
    }

    @Override
    public void commit(Collection<CommitRequest<StagedRange>> requests) throws InterruptedException {
        try {
            for (CommitRequest<StagedRange> request : requests) {
                StagedRange range = request.getCommittable();
                RunningCommits ofWriter = RunningCommits.ofThisTask(range);
                if (ofWriter == null) {
                    start(range).get();
                } else {
                    running = ofWriter;
                    ofWriter.start(range, () -> start(range));
                }
            }
            if (running != null) {
                running.awaitRoom();
            }
        } catch (ExecutionException e) {
            throw SenderPool.unwrap(e);
        }
    }

    private CompletableFuture<?> start(StagedRange range) {
        CommitWorkers current = workers();
        return inOrder.submit(() -> commit(range, current), true);
    }

    private void commit(StagedRange range, CommitWorkers current) {
        try {
            WriterDirectory directory = new WriterDirectory(new Path(stagingPath(range), range.directory));
            current.commit(directory, range, new CommitLog(directory));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw Backoff.cancelled(e);
        }
    }

    private String stagingPath(StagedRange range) throws IOException {
        Optional<String> recorded = Optional.ofNullable(range.stagingPath);
        return new StagingPaths(
                        spec.config(), checkpoints, recorded.map(List::of).orElse(List.of()))
                .holding(range.directory)
                // The error for a missing file then names it.
                .or(() -> spec.config().options().getOptional(SinkOptions.STAGING_PATH))
                .or(() -> recorded)
                .orElseThrow(() -> mode.lasting(new ConnectorException(
                        "The job resumes from a state with staged batches. Set " + SinkOptions.STAGING_PATH.key()
                                + " as it was then, whatever the delivery guarantee is now.")));
    }

    private CommitWorkers workers() {
        // Restored batches are committed before the writer and its metrics exist.
        DeliveryListener metrics = listener.get();
        if (workers == null || !workers.reportsTo(metrics)) {
            closeWorkers();
            workers = new CommitWorkers(spec, mode, metrics);
        }
        return workers;
    }

    @Override
    public void close() throws InterruptedException {
        try (inOrder) {
            if (running != null) {
                running.awaitIfFinished();
            }
        } catch (ExecutionException e) {
            throw SenderPool.unwrap(e);
        } finally {
            closeWorkers();
        }
    }

    private void closeWorkers() {
        if (workers != null) {
            workers.close();
        }
    }
}
