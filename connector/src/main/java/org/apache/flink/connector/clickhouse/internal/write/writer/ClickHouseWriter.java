package org.apache.flink.connector.clickhouse.internal.write.writer;

import com.google.common.io.Closer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.clickhouse.core.write.batch.EncoderFactory;
import org.apache.flink.connector.clickhouse.core.write.delivery.AtLeastOnceDeduplication;
import org.apache.flink.connector.clickhouse.core.write.delivery.Batch;
import org.apache.flink.connector.clickhouse.core.write.delivery.BatchSender;
import org.apache.flink.connector.clickhouse.core.write.delivery.RecentRows;
import org.apache.flink.connector.clickhouse.core.write.delivery.ShareLimit;
import org.apache.flink.connector.clickhouse.core.write.route.BatchLimits;
import org.apache.flink.connector.clickhouse.core.write.route.Batcher;
import org.apache.flink.connector.clickhouse.core.write.route.SchemaEvolution;
import org.apache.flink.connector.clickhouse.core.write.route.Servers;
import org.apache.flink.connector.clickhouse.core.write.route.TableBuffers;
import org.apache.flink.connector.clickhouse.exception.ConnectorException;
import org.apache.flink.connector.clickhouse.exception.GaveUpException;
import org.apache.flink.connector.clickhouse.internal.adapter.WriterAdapter;
import org.apache.flink.connector.clickhouse.internal.config.SinkConfig;
import org.apache.flink.connector.clickhouse.internal.job.Checkpoints;
import org.apache.flink.connector.clickhouse.internal.job.JobMode;
import org.apache.flink.connector.clickhouse.internal.job.WriterContext;
import org.apache.flink.connector.clickhouse.internal.write.deadletter.DeadLetterTarget;
import org.apache.flink.connector.clickhouse.internal.write.deadletter.DeadLetters;
import org.apache.flink.connector.clickhouse.internal.write.spec.SinkSpec;
import org.apache.flink.connector.clickhouse.internal.write.staging.Orphans;
import org.apache.flink.connector.clickhouse.internal.write.staging.StagedRange;
import org.apache.flink.connector.clickhouse.internal.write.staging.Stager;
import org.apache.flink.connector.clickhouse.internal.write.staging.StagingPaths;
import org.apache.flink.connector.clickhouse.internal.write.staging.WriterFacts;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Encodes records into batches, and sends them or, for exactly-once, stages them. */
@Internal
public final class ClickHouseWriter<T> implements WriterAdapter<T, WriterState, StagedRange> {
    private final WriterContext context;
    private final Closer resources;
    private final SinkMetrics metrics;
    private final TableBuffers<T> buffers;
    private final Batcher<T> batcher;
    private final BatchQueue queue;
    private final DeadLetters deadLetters;
    private final ShareLimit byConnector;
    private final ShareLimit byServer;
    private final double sinkWindow;
    private final WriterFacts facts;
    private final Orphans orphans;
    private final @Nullable Stager stager;

    /** Connects, and checks all that can be checked before the first record. */
    public static <T> ClickHouseWriter<T> open(
            SinkSpec<T> spec,
            String sinkId,
            JobMode mode,
            Checkpoints checkpoints,
            WriterContext context,
            WriterState state) {
        Closer resources = Closer.create();
        try {
            return new ClickHouseWriter<>(spec, sinkId, mode, checkpoints, context, state, resources);
        } catch (RuntimeException e) {
            IOUtils.closeQuietly(resources);
            // On a first start, a restart would only hide the mistake. Later it may outlast an outage or an ALTER.
            boolean mistake = e instanceof ConnectorException && !(e instanceof GaveUpException);
            if (!mistake || context.attempt() > 0) {
                throw e;
            }
            // Attempts count from 0 again under a new JobManager, whose job has state to lose.
            throw context.restoredCheckpoint().isEmpty() ? new SuppressRestartsException(e) : mode.lasting(e);
        }
    }

    private ClickHouseWriter(
            SinkSpec<T> spec,
            String sinkId,
            JobMode mode,
            Checkpoints checkpoints,
            WriterContext context,
            WriterState state,
            Closer resources) {
        this.context = context;
        this.resources = resources;
        SinkConfig config = spec.config();
        HeapShare heap = resources.register(new HeapShare(
                config.options().getOptional(SinkOptions.MAX_IN_FLIGHT).orElse(0),
                spec.fansOut(),
                config.isExactlyOnce()));
        BatchLimits limits = config.batchLimits(heap::batchBytes, heap.openBatches());
        metrics = new SinkMetrics(context.metrics(), sinkId);
        Servers servers = config.connect(context.subtask());
        resources.register(servers::close);
        if (context.attempt() == 0 && context.restoredCheckpoint().isEmpty()) {
            servers.requireReachable();
        }
        DeadLetterTarget target = spec.deadLetterTarget(servers);

        EncoderFactory<T> encoders = spec.input().open(context, servers.replicas());
        StagingPaths paths = new StagingPaths(config, checkpoints, state.stagingPaths);
        ShareState earlier = ShareState.restore(state.shares, context, paths);
        sinkWindow = earlier.sinkWindow;
        double window = sinkWindow / context.parallelism();
        byConnector = new ShareLimit(config.maxDeadLetterShare(), window, earlier.byConnector);
        byServer = new ShareLimit(config.maxDeadLetterShare(), window, earlier.byServer);
        facts = new WriterFacts(jobName(context), window, target != null ? earlier.byServer : RecentRows.ALL_STORED);
        orphans = new Orphans(state.stagedUnder, paths, config);
        stager = config.isExactlyOnce()
                ? resources.register(new Stager(paths, sinkId, context, mode, checkpoints, orphans))
                : null;
        if (stager != null) {
            stager.checkRestored(state.stagedUnder, config.options().get(SinkOptions.ACCEPT_REPLAY));
        }
        deadLetters = resources.register(new DeadLetters(stager == null ? target : stager.staging(target), metrics));
        deadLetters.setJob(jobName(context));
        deadLetters.prepare();
        queue = new BatchQueue(
                config,
                limits,
                config.hasBatchSize() ? () -> Long.MAX_VALUE : heap::bytes,
                context,
                metrics,
                stager != null ? stager::prepare : sending(config, encoders, metrics, deadLetters, byServer));
        resources.register(queue::close);

        TableBuffers.Inspector inspector = stager != null ? stager::inspect : (destination, encoder) -> {};
        SchemaEvolution evolution = new SchemaEvolution(servers, config.schemaRules(), metrics::fieldsIgnored);
        buffers = new TableBuffers<>(
                servers, encoders, config.encoderSettings(context.parallelism()), evolution, inspector, state.encoders);
        batcher = new Batcher<>(buffers, spec.router(buffers), limits, queue, deadLetters.ofRecords(byConnector));
        queue.onWake(this::wake);
    }

    private static String jobName(WriterContext context) {
        return context.metrics().getAllVariables().getOrDefault("<job_name>", "");
    }

    private static BatchQueue.Handling sending(
            SinkConfig config,
            EncoderFactory<?> encoders,
            SinkMetrics metrics,
            DeadLetters deadLetters,
            ShareLimit limit) {
        BatchSender sender = new BatchSender(metrics, deadLetters.ofBatches(), config.maxInFlight());
        String writerId = UUID.randomUUID().toString();
        AtomicLong sequence = new AtomicLong();
        return (destination, payload, ordered) -> {
            Batch batch = new Batch(destination, writerId + "-" + sequence.getAndIncrement(), payload, ordered);
            ShareLimit.Tally tally = limit.next(payload.rows());
            return () -> {
                sender.send(batch, new AtLeastOnceDeduplication(batch, encoders.rowsMayRepeat()), tally);
                deadLetters.flush();
            };
        };
    }

    public SinkMetrics metrics() {
        return metrics;
    }

    private void wake() {
        batcher.sealOverdue();
        deadLetters.flush();
    }

    @Override
    public void write(T record, Context element) throws InterruptedException {
        context.setElement(element);
        batcher.write(record);
        if (stager != null) {
            stager.recordArrived();
        }
    }

    @Override
    public void flush(boolean endOfInput) throws InterruptedException {
        batcher.flush(endOfInput);
        queue.drain();
        deadLetters.flush();
        if (endOfInput && stager != null) {
            stager.endInput();
        }
    }

    @Override
    public Collection<StagedRange> prepareCommit() {
        return stager == null ? List.of() : stager.handOver(facts);
    }

    @Override
    public List<WriterState> snapshotState(long checkpointId) {
        Map<String, Long> stagedUnder = orphans.sweepIfDue();
        Set<String> stagingPaths = orphans.stagingPaths();
        if (stager != null) {
            stagedUnder.put(stager.checkpointed(checkpointId), checkpointId);
            stagingPaths.add(stager.stagingPath());
        }
        WriterState own = new WriterState(buffers.snapshots(), stagedUnder, stagingPaths);
        WriterState forNewSubtasks = new WriterState(buffers.snapshotsForNewSubtask(), Map.of(), Set.of());
        if (deadLetters.hasTarget()) {
            ShareState share = new ShareState(
                    sinkWindow, byConnector.recent(), byServer.recent(), stager == null ? "" : stager.directory());
            own.shares.add(share);
            forNewSubtasks.shares.add(share);
        }
        List<WriterState> states = new ArrayList<>(List.of(own));
        if (deadLetters.hasTarget() || !forNewSubtasks.encoders.isEmpty()) {
            states.addAll(Collections.nCopies(ShareState.COPIES - 1, forNewSubtasks));
        }
        return states;
    }

    @Override
    public void close() throws IOException {
        resources.close();
    }
}
