package org.apache.flink.connector.clickhouse.internal.write.staging;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.connector.clickhouse.core.write.delivery.SenderPool;
import org.jspecify.annotations.Nullable;

/**
 * The commits that go on while their writer takes records. Flink calls a chained committer on the writer's thread, and
 * forgets a range as soon as that call returns. So the writer hands an unfinished range over again at each checkpoint,
 * until it is committed. Only the task's thread uses this class.
 */
final class RunningCommits implements AutoCloseable {
    private static final ThreadLocal<Map<String, RunningCommits>> OF_THIS_TASK = ThreadLocal.withInitial(HashMap::new);

    private final String directory;
    private final MailboxExecutor mailbox;
    private final Deque<Commit> unfinished = new ArrayDeque<>();
    private long startedBelow;

    /** Since the last handover. If so, another one will follow, unless the job is being stopped. */
    private boolean recordArrived;

    private static final class Commit {
        final StagedRange range;
        final CompletableFuture<?> outcome;

        Commit(StagedRange range, CompletableFuture<?> outcome) {
            this.range = range;
            this.outcome = outcome;
        }

        long batches() {
            return range.end - range.first;
        }
    }

    RunningCommits(String directory, MailboxExecutor mailbox) {
        this.directory = directory;
        this.mailbox = mailbox;
        OF_THIS_TASK.get().put(directory, this);
    }

    /** Null if the range's writer is in another task or has ended, so that nothing would hand it over again. */
    static @Nullable RunningCommits ofThisTask(StagedRange range) {
        return OF_THIS_TASK.get().get(range.directory);
    }

    void recordArrived() {
        recordArrived = true;
    }

    /** The ranges that the next checkpoint must still hold, oldest first. */
    List<StagedRange> handOver() {
        recordArrived = false;
        forgetCommitted();
        return unfinished.stream().map(commit -> commit.range).collect(Collectors.toList());
    }

    private void forgetCommitted() {
        unfinished.removeIf(commit -> commit.outcome.isDone() && !commit.outcome.isCompletedExceptionally());
    }

    /** Starts to commit a range, unless it has come before. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure is delivered as mail.
    void start(StagedRange range, Supplier<CompletableFuture<?>> commit) {
        if (range.first < startedBelow) {
            return;
        }
        startedBelow = range.end;
        CompletableFuture<?> outcome = commit.get();
        unfinished.add(new Commit(range, outcome));
        outcome.whenComplete((ignored, failure) -> {
            if (failure != null) {
                mailbox.execute(
                        () -> {
                            throw SenderPool.unwrap(failure);
                        },
                        "ClickHouse commit failed");
            }
        });
    }

    /**
     * Holds the writer back until less than two checkpoints' worth of batches is left. If no record has come since the
     * last handover, there may be no further one, so it waits for them all.
     */
    void awaitRoom() throws ExecutionException, InterruptedException {
        forgetCommitted();
        while (!unfinished.isEmpty() && (!recordArrived || isBehind())) {
            unfinished.element().outcome.get();
            forgetCommitted();
        }
    }

    // Counted in batches, because a checkpoint that was held up is followed by one with hardly any.
    private boolean isBehind() {
        long largest = unfinished.stream().mapToLong(Commit::batches).max().orElse(0);
        return unfinished.stream().mapToLong(Commit::batches).sum() >= 2 * largest;
    }

    /**
     * Waits for all commits if the task is ending in good order, which is when Flink shuts the mailbox before it closes
     * the operators. An asynchronous operator can emit records even after the savepoint that stops a job.
     */
    void awaitIfFinished() throws ExecutionException, InterruptedException {
        try {
            mailbox.execute(() -> {}, "ClickHouse committer closes");
        } catch (RejectedExecutionException finished) {
            recordArrived = false;
            awaitRoom();
        }
    }

    @Override
    public void close() {
        OF_THIS_TASK.get().remove(directory);
    }
}
