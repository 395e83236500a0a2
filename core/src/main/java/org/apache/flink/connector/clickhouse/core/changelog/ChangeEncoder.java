package org.apache.flink.connector.clickhouse.core.changelog;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.connector.clickhouse.core.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.batch.EncoderSettings;
import org.apache.flink.connector.clickhouse.core.batch.ForwardingEncoder;
import org.apache.flink.connector.clickhouse.core.batch.Payload;
import org.apache.flink.connector.clickhouse.core.binding.LongReader;
import org.apache.flink.connector.clickhouse.core.binding.RowHook;
import org.apache.flink.connector.clickhouse.core.block.NativePayload;
import org.apache.flink.connector.clickhouse.core.bytes.ByteBuf;
import org.apache.flink.connector.clickhouse.core.changelog.ChangeTable.Folding;
import org.apache.flink.connector.clickhouse.core.column.ColumnWriter;
import org.apache.flink.connector.clickhouse.core.column.RowWriter;
import org.apache.flink.connector.clickhouse.core.error.RowException;
import org.apache.flink.connector.clickhouse.core.error.SchemaException;

/** Writes each change as a row, and refuses those that the table cannot represent. */
final class ChangeEncoder<T> extends ForwardingEncoder<T> implements RowHook<T> {
    private static final byte SNAPSHOT_VERSION = 1;
    private static final Map<String, String> UNFOLDED = Map.of("optimize_on_insert", "0");

    private final ChangeEncoders<T> writer;
    private final ChangePlan<T> plan;
    private final BatchEncoder<T> block;
    private final boolean usesClock;
    private final boolean needsPairs;
    private final Set<Change> admitted = EnumSet.of(Change.INSERT);

    private final List<ColumnWriter> sortingKey = new ArrayList<>();
    private boolean retracting;

    ChangeEncoder(ChangeEncoders<T> writer, ChangePlan<T> plan, boolean hasKey, EncoderSettings settings) {
        this.writer = writer;
        this.plan = plan;
        usesClock = plan.filledVersion != null && plan.table.folding == Folding.REPLACING;
        needsPairs = plan.table.collapses() && !hasKey;
        block = plan.shape(record -> plan.table.markOf(retracting), versions())
                .create(plan.table.written, settings, this);
    }

    private LongReader<T> versions() {
        if (!plan.versionFits()) {
            return record -> {
                throw plan.versionRefusal();
            };
        }
        VersionClock clock = writer.clock;
        // A cancel row must repeat its state row's version. One made from their content does, in any job run.
        return usesClock
                ? record -> clock.next()
                : record -> Canonical.fingerprint(writer.shape.view(record), writer.shape.adapter());
    }

    @Override
    protected BatchEncoder<?> delegate() {
        return block;
    }

    @Override
    public boolean tryAppend(T record) {
        Change change = writer.changes == null || record == null ? Change.INSERT : writer.changes.of(record);
        if (change != Change.INSERT) {
            admit(change);
        }
        retracting = change == Change.RETRACT;
        if (usesClock && block.rows() == 0) {
            writer.clock.rebase();
        }
        try {
            if (!block.tryAppend(record)) {
                return false;
            }
        } catch (RowException e) {
            throw retracting
                    ? new RowException(e.getMessage() + " The record retracts a row.", e.record(), e.getCause())
                    : e;
        }
        if (needsPairs && change != Change.INSERT) {
            writer.unpaired += retracting ? 1 : -1;
        }
        return true;
    }

    @Override
    public Payload seal(ByteBuf target) {
        boolean nothingToFold = RepeatedKeys.areRare(sortingKey, block.rows());
        NativePayload payload = (NativePayload) block.seal(target);
        return nothingToFold ? payload.withHints(UNFOLDED) : payload;
    }

    private void admit(Change change) {
        if (!admitted.contains(change)) {
            plan.require(change);
            if (!writer.inOrder) {
                throw needsKey("several subtasks could store one row's changes out of order");
            }
            writer.cancelsRows |= plan.table.collapses();
            admitted.add(change);
        }
        if (needsPairs && change == Change.UPDATE && writer.unpaired == 0) {
            throw needsKey("an update came without the old row, which a collapsing table needs");
        }
    }

    private SchemaException needsKey(String reason) {
        return new SchemaException("Cannot write changes to " + plan.table.written.name() + " without a primary key: "
                + reason + ". Declare one, with setPrimaryKey or PRIMARY KEY.");
    }

    @Override
    public RowWriter<T> around(RowWriter<T> fields, Map<String, ColumnWriter> writers) {
        // The server checks the records' own marks only when it folds.
        if (plan.table.folding == Folding.REPLACING && !plan.recordsMayBringMark()) {
            plan.table.distinguishingColumns().stream()
                    .filter(writers::containsKey)
                    .map(writers::get)
                    .forEach(sortingKey::add);
            sortingKey.forEach(ColumnWriter::keepReadable);
        }
        if (!plan.recordsMayBringMark() || !writers.containsKey(plan.table.mark)) {
            return fields;
        }
        ColumnWriter mark = requireNonNull(writers.get(plan.table.mark));
        return record -> {
            fields.write(record);
            if (retracting) {
                mark.truncate(mark.size() - 1);
                mark.writeLong(plan.table.markOf(true));
            }
        };
    }

    @Override
    public boolean readsBack(String column) {
        return plan.recordsMayBringMark()
                ? column.equals(plan.table.mark)
                : plan.table.distinguishingColumns().contains(column);
    }

    /** A delete may lack all but what places it. A cancel row may not, since sums over the sign read its values. */
    @Override
    public boolean zeroForNull(String column) {
        return retracting
                && (column.equals(plan.table.mark) || !(plan.table.collapses() || plan.carried.contains(column)));
    }

    @Override
    public boolean needsOrder() {
        return plan.needsOrder();
    }

    /** The last version, which outlasts a server clock that was set back. */
    @Override
    public byte[] snapshot() {
        return usesClock
                ? ByteBuffer.allocate(1 + Long.BYTES)
                        .put(SNAPSHOT_VERSION)
                        .putLong(writer.clock.last())
                        .array()
                : new byte[0];
    }

    @Override
    public void restore(byte[] snapshot) {
        if (snapshot.length == 1 + Long.BYTES && snapshot[0] == SNAPSHOT_VERSION) {
            writer.clock.stayAbove(ByteBuffer.wrap(snapshot).getLong(1));
        }
    }
}
