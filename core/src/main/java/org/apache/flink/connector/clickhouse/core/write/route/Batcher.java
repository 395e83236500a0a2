package org.apache.flink.connector.clickhouse.core.write.route;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.core.server.transport.Backoff;
import org.apache.flink.connector.clickhouse.core.write.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.write.batch.Payload;
import org.apache.flink.connector.clickhouse.core.write.batch.PendingRow;
import org.apache.flink.connector.clickhouse.core.write.batch.RecordCompactor;
import org.apache.flink.connector.clickhouse.core.write.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.write.delivery.RejectedRows;
import org.apache.flink.connector.clickhouse.core.write.route.BatchOutput.Trigger;
import org.apache.flink.connector.clickhouse.exception.MissingTableException;
import org.apache.flink.connector.clickhouse.exception.RowException;
import org.jspecify.annotations.Nullable;

/** Appends records to their buffers and seals batches at the limits. One thread uses it. */
public final class Batcher<T> {
    /** All encoders together may keep room for this many full batches more than may be open. */
    private static final int SPARE_BATCHES = 2;
    // With dead letters, a stream of bad rows must not turn into a stream of schema queries.
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int LONGEST_RECHECK = 25;

    private final TableBuffers<T> buffers;
    private final Router<T> router;
    private final boolean fansOut;
    private final BatchLimits limits;
    private final BatchOutput output;
    private final @Nullable RejectedRows rejected;

    private final @Nullable RecordCompactor<T> compactor;
    private boolean writing;
    private boolean awaitsRelease;
    private long maxBytes;
    private long openBytes;
    private long uncountedRecords;

    /** @param rejected null if a bad record is to fail the job */
    public Batcher(
            TableBuffers<T> buffers,
            Router<T> router,
            BatchLimits limits,
            BatchOutput output,
            @Nullable RejectedRows rejected) {
        this.buffers = buffers;
        this.router = router;
        this.fansOut = router.fansOut();
        this.limits = limits;
        this.output = output;
        this.rejected = rejected;
        this.compactor = buffers.compactor(rejected != null);
    }

    public void write(T record) throws InterruptedException {
        uncountedRecords++;
        TableBuffer<T> buffer = route(record);
        if (compactor == null || buffer == null) {
            write(buffer, record);
            return;
        }
        writing = true;
        boolean kept = compactor.keeps(buffer.destination().name(), record);
        boolean wroteOthers = writeDue(compactor);
        if (!kept) {
            write(wroteOthers ? route(record) : buffer, record);
        }
        writing = false;
        if (kept && !awaitsRelease) {
            awaitsRelease = true;
            output.wakeAt(System.currentTimeMillis() + limits.maxMillis / 2);
        }
    }

    private boolean writeDue(RecordCompactor<T> held) throws InterruptedException {
        boolean any = false;
        for (T due = held.nextDue(); due != null; due = held.nextDue()) {
            write(route(due), due);
            any = true;
        }
        return any;
    }

    /** Writes the records that have been held back since this time. */
    private void release(long epochMillis) throws InterruptedException {
        if (compactor != null && !writing) {
            writing = true;
            compactor.release(epochMillis);
            writeDue(compactor);
            writing = false;
        }
    }

    private void write(@Nullable TableBuffer<T> first, T record) throws InterruptedException {
        write(first, record, null);
    }

    /** @param row one of the rows that were cut from the record, to be written in its place */
    private void write(@Nullable TableBuffer<T> first, T record, @Nullable PendingRow row) throws InterruptedException {
        TableBuffer<T> buffer = first;
        // Only the encoder's own exception concerns this record; one that surfaces while waiting is an earlier batch's.
        while (true) {
            if (buffer == null) {
                return;
            }
            RowException refusal = null;
            try {
                if (append(buffer, record, row)) {
                    break;
                }
            } catch (RowException e) {
                refusal = e;
            }
            if (refusal == null) {
                seal(buffer, Trigger.BYTES);
            } else if (adaptToChangedTable(buffer, refusal)) {
                buffer = row == null ? route(record) : buffer;
            } else {
                reject(buffer.destination().name(), refusal);
                return;
            }
        }
        // Sealing may replace the encoder.
        List<PendingRow> pending = buffer.encoder.takePendingRows();
        sealIfFull(buffer);
        for (int i = 0; i < pending.size(); i++) {
            write(buffer.bufferOfRow.apply(pending.get(i)), record, pending.get(i));
        }
    }

    private void sealIfFull(TableBuffer<T> buffer) throws InterruptedException {
        int rows = buffer.encoder.rows();
        if (buffer.openedAtMillis == TableBuffer.NOT_OPEN && rows > 0) {
            maxBytes = limits.maxBytes();
            buffer.openedAtMillis = System.currentTimeMillis();
            output.wakeAt(buffer.openedAtMillis + limits.maxMillis);
        }
        if (buffer.countedBytes / 2 > maxBytes) {
            sealOversized(buffer);
        } else if (rows >= limits.maxRows) {
            seal(buffer, Trigger.ROWS);
        } else if (buffer.countedBytes > maxBytes) {
            seal(buffer, Trigger.BYTES);
        } else if (openBytes > limits.openBatches * maxBytes) {
            seal(Collections.max(buffers.all(), Comparator.comparingLong(each -> each.countedBytes)), Trigger.BYTES);
        }
    }

    /** Null if the record has become a dead letter. */
    private @Nullable TableBuffer<T> route(T record) {
        try {
            return router.bufferOf(record);
        } catch (UnroutableException e) {
            reject(e.table(), buffers.refusal(record, e.reason(), e.getCause()));
            return null;
        }
    }

    private boolean append(TableBuffer<T> buffer, T record, @Nullable PendingRow row) {
        // A needless store would cost a write barrier.
        if (buffers.evolution.writing != buffer) {
            buffers.evolution.writing = buffer;
        }
        boolean appended = row == null ? buffer.tryAppend(record) : buffer.encoder.tryAppendPending(row);
        recount(buffer);
        return appended;
    }

    private void recount(TableBuffer<T> buffer) {
        long bytes = buffer.isEmpty() ? 0 : buffer.encoder.bytes();
        openBytes += bytes - buffer.countedBytes;
        buffer.countedBytes = bytes;
    }

    /** A value that did not fit may fit a column that has just been widened. */
    private boolean adaptToChangedTable(TableBuffer<T> buffer, RowException refusal) throws InterruptedException {
        Destination destination = buffer.destination();
        if (rejected == null || System.nanoTime() - buffer.recheckAtNanos >= 0) {
            buffer.recheckAtNanos = System.nanoTime() + RECHECK_NANOS * Math.min(buffers.tables(), LONGEST_RECHECK);
            try {
                destination.schemaNoOlderThan(Duration.ZERO, destination.replicas());
            } catch (MissingTableException e) {
                // The batch under way, if there is one, decides what that means.
                return false;
            }
        }
        if (!buffer.isOutdated()) {
            return false;
        }
        seal(buffer, Trigger.FLUSH);
        return buffer.encoder.takeBack(refusal);
    }

    private void reject(TableName table, RowException refusal) {
        if (rejected == null) {
            throw refusal;
        }
        rejected.offered(uncountedRecords);
        uncountedRecords = 0;
        rejected.reject(table, refusal);
        output.wakeAt(System.currentTimeMillis() + limits.maxMillis);
    }

    /** Seals the batches that have waited long enough. Inside a wait for room, where it may run, it never blocks. */
    public void sealOverdue() {
        long now = System.currentTimeMillis();
        awaitsRelease = compactor != null && !compactor.isEmpty();
        if (awaitsRelease) {
            try {
                release(now - limits.maxMillis / 2);
            } catch (InterruptedException e) {
                throw Backoff.cancelled(e);
            }
            output.wakeAt(now + limits.maxMillis / 2 + 1);
        }
        List<TableBuffer<T>> waiting = buffers.all();
        waiting.removeIf(buffer -> buffer.openedAtMillis == TableBuffer.NOT_OPEN);
        // The oldest first, or a few busy tables could keep the others from ever finding room.
        waiting.sort(Comparator.comparingLong(buffer -> buffer.openedAtMillis));
        for (TableBuffer<T> buffer : waiting) {
            if (now - buffer.openedAtMillis < limits.maxMillis) {
                output.wakeAt(buffer.openedAtMillis + limits.maxMillis);
                break;
            } else if (!hasRoomFor(buffer)) {
                output.wakeOnRoom();
                break;
            }
            sealNow(buffer, Trigger.TIME);
        }
        if (fansOut) {
            router.releaseIdle(now - limits.idleMillis);
            output.wakeAt(now + limits.idleMillis / 2 + 1);
        }
    }

    /** Seals every open batch. */
    public void flush(boolean endOfInput) throws InterruptedException {
        release(Long.MAX_VALUE);
        if (rejected != null) {
            rejected.offered(uncountedRecords);
            uncountedRecords = 0;
        }
        for (TableBuffer<T> buffer : buffers.all()) {
            if (endOfInput) {
                endInput(buffer);
            }
            seal(buffer, Trigger.FLUSH);
        }
    }

    private void endInput(TableBuffer<T> buffer) {
        buffers.evolution.writing = buffer;
        try {
            buffer.encoder.endInput();
        } catch (RowException e) {
            reject(buffer.destination().name(), e);
        }
    }

    private void seal(TableBuffer<T> buffer, Trigger trigger) throws InterruptedException {
        while (buffer.encoder.rows() > 0 && !hasRoomFor(buffer)) {
            output.await();
        }
        sealNow(buffer, trigger);
    }

    /** A record far larger than the subtask's share of the heap is gone, with all its copies, before the next comes. */
    private void sealOversized(TableBuffer<T> buffer) throws InterruptedException {
        output.runAlone(buffer.countedBytes, () -> {
            sealNow(buffer, Trigger.BYTES);
            buffer.renew();
        });
    }

    private boolean hasRoomFor(TableBuffer<T> buffer) {
        return output.hasRoom(buffer.encoder.rows(), buffer.encoder.bytes());
    }

    private void sealNow(TableBuffer<T> buffer, Trigger trigger) {
        BatchEncoder<T> encoder = buffer.encoder;
        if (encoder.rows() > 0) {
            long bytes = encoder.bytes();
            long now = System.currentTimeMillis();
            long waited = Math.max(0, now - buffer.openedAtMillis);
            Destination destination = buffer.nextDestination();
            for (Payload payload : encoder.seal(output.buffer()).inserts(buffer.encodedFor())) {
                output.accept(destination, payload, encoder.needsOrder(), trigger, waited);
            }
            buffer.openedAtMillis = TableBuffer.NOT_OPEN;
            buffer.sealedAtMillis = now;
            recount(buffer);
            if (fansOut) {
                trimBuffers(buffer, bytes);
            }
        }
        if (buffer.isOutdated()) {
            buffer.renew();
        }
    }

    /** Encoders keep the room of their largest batch, which over hundreds of tables would add up to far more than is ever open. */
    private void trimBuffers(TableBuffer<T> buffer, long sealedBytes) {
        if (sealedBytes <= buffer.peakBytes) {
            return;
        }
        buffer.peakBytes = sealedBytes;
        List<TableBuffer<T>> all = buffers.all();
        long excess =
                all.stream().mapToLong(each -> each.peakBytes).sum() - (limits.openBatches + SPARE_BATCHES) * maxBytes;
        if (excess <= 0) {
            return;
        }
        // A new encoder starts out slow, so the buffer that was sealed just now gives way last.
        all.sort(Comparator.comparingLong(each -> each.sealedAtMillis));
        for (TableBuffer<T> each : all) {
            if (excess > 0 && each.isEmpty() && each.peakBytes > 0) {
                excess -= each.peakBytes;
                each.renew();
            }
        }
    }
}
