package org.apache.flink.connector.clickhouse.core.route;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.clickhouse.core.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.batch.Lookahead;
import org.apache.flink.connector.clickhouse.core.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.delivery.RejectedRows;
import org.apache.flink.connector.clickhouse.core.error.MissingTableException;
import org.apache.flink.connector.clickhouse.core.error.RowException;
import org.apache.flink.connector.clickhouse.core.route.Outlet.Trigger;
import org.apache.flink.connector.clickhouse.core.schema.TableName;
import org.apache.flink.connector.clickhouse.core.transport.Backoff;
import org.jspecify.annotations.Nullable;

/** Appends records to their lanes and seals batches at the limits. One thread uses it. */
public final class Batcher<T> {
    /** All lanes together may keep buffers for this many full batches. */
    private static final int RETAINED_BATCHES = 3;
    // With dead letters, a stream of bad rows must not turn into a stream of schema queries.
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int LONGEST_RECHECK = 25;

    private final Lanes<T> lanes;
    private final Router<T> router;
    private final boolean fansOut;
    private final BatchLimits limits;
    private final Outlet outlet;
    private final @Nullable RejectedRows rejected;

    private final @Nullable Lookahead<T> lookahead;
    private boolean writing;
    private boolean awaitsRelease;
    private long maxBytes;
    private long openBytes;
    private long uncountedRecords;

    /** @param rejected null if a bad record is to fail the job */
    public Batcher(
            Lanes<T> lanes, Router<T> router, BatchLimits limits, Outlet outlet, @Nullable RejectedRows rejected) {
        this.lanes = lanes;
        this.router = router;
        this.fansOut = router.fansOut();
        this.limits = limits;
        this.outlet = outlet;
        this.rejected = rejected;
        this.lookahead = lanes.lookahead(rejected != null);
    }

    public void write(T record) throws InterruptedException {
        uncountedRecords++;
        Lane<T> lane = route(record);
        if (lookahead == null || lane == null) {
            write(lane, record);
            return;
        }
        writing = true;
        boolean kept = lookahead.keeps(lane.destination().name(), record);
        boolean wroteOthers = writeDue(lookahead);
        if (!kept) {
            write(wroteOthers ? route(record) : lane, record);
        }
        writing = false;
        if (kept && !awaitsRelease) {
            awaitsRelease = true;
            outlet.wakeAt(System.currentTimeMillis() + limits.maxMillis / 2);
        }
    }

    private boolean writeDue(Lookahead<T> held) throws InterruptedException {
        boolean any = false;
        for (T due = held.nextDue(); due != null; due = held.nextDue()) {
            write(route(due), due);
            any = true;
        }
        return any;
    }

    /** Writes the records that have been held back since this time. */
    private void release(long epochMillis) throws InterruptedException {
        if (lookahead != null && !writing) {
            writing = true;
            lookahead.release(epochMillis);
            writeDue(lookahead);
            writing = false;
        }
    }

    private void write(@Nullable Lane<T> first, T record) throws InterruptedException {
        Lane<T> lane = first;
        // Only the encoder's own exception concerns this record; one that surfaces while waiting is an earlier batch's.
        while (true) {
            if (lane == null) {
                return;
            }
            RowException refusal = null;
            try {
                if (append(lane, record)) {
                    break;
                }
            } catch (RowException e) {
                refusal = e;
            }
            if (refusal == null) {
                seal(lane, Trigger.BYTES);
            } else if (adaptToChangedTable(lane, refusal)) {
                lane = route(record);
            } else {
                reject(lane.destination().name(), refusal);
                return;
            }
        }
        int rows = lane.encoder.rows();
        if (lane.openedAtMillis == Lane.NOT_OPEN && rows > 0) {
            maxBytes = limits.maxBytes();
            lane.openedAtMillis = System.currentTimeMillis();
            outlet.wakeAt(lane.openedAtMillis + limits.maxMillis);
        }
        if (rows >= limits.maxRows) {
            seal(lane, Trigger.ROWS);
        } else if (openBytes > maxBytes) {
            seal(Collections.max(lanes.all(), Comparator.comparingLong(each -> each.countedBytes)), Trigger.BYTES);
        }
    }

    /** Null if the record has become a dead letter. */
    private @Nullable Lane<T> route(T record) {
        try {
            return router.laneOf(record);
        } catch (UnroutableException e) {
            reject(e.table(), new RowException(e.reason(), lanes.describe(record), e.getCause()));
            return null;
        }
    }

    private boolean append(Lane<T> lane, T record) {
        boolean appended = lane.encoder.tryAppend(record);
        recount(lane);
        return appended;
    }

    private void recount(Lane<T> lane) {
        long bytes = lane.isEmpty() ? 0 : lane.encoder.bytes();
        openBytes += bytes - lane.countedBytes;
        lane.countedBytes = bytes;
    }

    /** A value that did not fit may fit a column that has just been widened. */
    private boolean adaptToChangedTable(Lane<T> lane, RowException refusal) throws InterruptedException {
        Destination destination = lane.destination();
        if (rejected == null || System.nanoTime() - lane.recheckAtNanos >= 0) {
            lane.recheckAtNanos = System.nanoTime() + RECHECK_NANOS * Math.min(lanes.tables(), LONGEST_RECHECK);
            try {
                destination.schemaNoOlderThan(Duration.ZERO, destination.replicas());
            } catch (MissingTableException e) {
                // The batch under way, if there is one, decides what that means.
                return false;
            }
        }
        if (!lane.isOutdated()) {
            return false;
        }
        seal(lane, Trigger.FLUSH);
        return lane.encoder.takeBack(refusal);
    }

    private void reject(TableName table, RowException refusal) {
        if (rejected == null) {
            throw refusal;
        }
        rejected.offered(uncountedRecords);
        uncountedRecords = 0;
        rejected.reject(table, refusal);
        outlet.wakeAt(System.currentTimeMillis() + limits.maxMillis);
    }

    /** Seals the batches that have waited long enough. Inside a wait for room, where it may run, it never blocks. */
    public void sealOverdue() {
        long now = System.currentTimeMillis();
        awaitsRelease = lookahead != null && !lookahead.isEmpty();
        if (awaitsRelease) {
            try {
                release(now - limits.maxMillis / 2);
            } catch (InterruptedException e) {
                throw Backoff.cancelled(e);
            }
            outlet.wakeAt(now + limits.maxMillis / 2 + 1);
        }
        List<Lane<T>> waiting = lanes.all();
        waiting.removeIf(lane -> lane.openedAtMillis == Lane.NOT_OPEN);
        // The oldest first, or a few busy tables could keep the others from ever finding room.
        waiting.sort(Comparator.comparingLong(lane -> lane.openedAtMillis));
        for (Lane<T> lane : waiting) {
            if (now - lane.openedAtMillis < limits.maxMillis) {
                outlet.wakeAt(lane.openedAtMillis + limits.maxMillis);
                break;
            } else if (!hasRoomFor(lane)) {
                outlet.wakeOnRoom();
                break;
            }
            sealNow(lane, Trigger.TIME);
        }
        if (fansOut) {
            router.releaseIdle(now - limits.idleMillis);
            outlet.wakeAt(now + limits.idleMillis / 2 + 1);
        }
    }

    /** Seals every open batch. */
    public void flush(boolean endOfInput) throws InterruptedException {
        release(Long.MAX_VALUE);
        for (Lane<T> lane : lanes.all()) {
            if (endOfInput) {
                endInput(lane);
            }
            seal(lane, Trigger.FLUSH);
        }
    }

    private void endInput(Lane<T> lane) {
        try {
            lane.encoder.endInput();
        } catch (RowException e) {
            reject(lane.destination().name(), e);
        }
    }

    private void seal(Lane<T> lane, Trigger trigger) throws InterruptedException {
        while (lane.encoder.rows() > 0 && !hasRoomFor(lane)) {
            outlet.await();
        }
        sealNow(lane, trigger);
    }

    private boolean hasRoomFor(Lane<T> lane) {
        return outlet.hasRoom(lane.encoder.rows(), lane.encoder.bytes());
    }

    private void sealNow(Lane<T> lane, Trigger trigger) {
        BatchEncoder<T> encoder = lane.encoder;
        if (encoder.rows() > 0) {
            long bytes = encoder.bytes();
            long now = System.currentTimeMillis();
            long waited = Math.max(0, now - lane.openedAtMillis);
            outlet.accept(lane.nextDestination(), encoder.seal(outlet.buffer()), encoder.needsOrder(), trigger, waited);
            lane.openedAtMillis = Lane.NOT_OPEN;
            lane.sealedAtMillis = now;
            recount(lane);
            if (fansOut) {
                trimBuffers(lane, bytes);
            }
        }
        if (lane.isOutdated()) {
            lane.renew();
        }
    }

    /** Buffers keep their largest size, which over hundreds of lanes would add up to far more than is ever open. */
    private void trimBuffers(Lane<T> lane, long sealedBytes) {
        if (sealedBytes <= lane.peakBytes) {
            return;
        }
        lane.peakBytes = sealedBytes;
        List<Lane<T>> all = lanes.all();
        long excess = all.stream().mapToLong(each -> each.peakBytes).sum() - RETAINED_BATCHES * maxBytes;
        if (excess <= 0) {
            return;
        }
        // A new encoder starts out slow, so the lane that was sealed just now gives way last.
        all.sort(Comparator.comparingLong(each -> each.sealedAtMillis));
        for (Lane<T> each : all) {
            if (excess > 0 && each.isEmpty() && each.peakBytes > 0) {
                excess -= each.peakBytes;
                each.renew();
            }
        }
    }
}
