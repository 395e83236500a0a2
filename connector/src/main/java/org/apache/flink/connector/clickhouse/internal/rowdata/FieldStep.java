package org.apache.flink.connector.clickhouse.internal.rowdata;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.apache.flink.connector.clickhouse.core.column.ColumnWriter;
import org.apache.flink.connector.clickhouse.core.column.Handles;
import org.apache.flink.connector.clickhouse.core.column.Step;
import org.apache.flink.connector.clickhouse.core.column.ValueException;
import org.apache.flink.connector.clickhouse.core.type.ColumnType;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** The step that writes one field of a row: from its bytes if the row is binary, else through its getters. */
final class FieldStep {
    private static final MethodHandle WRITE = Handles.ofStatic(
            MethodHandles.lookup(),
            FieldStep.class,
            "write",
            void.class,
            int.class,
            int.class,
            String.class,
            SlotWriter.class,
            BinaryWriters.OfSlot.class,
            ColumnWriter.class,
            RowData.class);

    private FieldStep() {}

    /** @param nullHint added to the message for a null that the column refuses */
    static Step of(LogicalType declared, int position, int arity, String nullHint, ColumnWriter column) {
        LogicalType type = SqlTypes.plainThroughout(declared);
        ColumnType target = column.type();
        return new Step(
                List.of(WRITE, position, arity, nullHint, type, target.name()),
                List.of(column),
                () -> MethodHandles.insertArguments(
                        WRITE,
                        0,
                        position,
                        arity,
                        nullHint,
                        SlotWriters.of(type, Slots.ROW, target),
                        BinaryWriters.ofSlot(type, target)));
    }

    static void write(
            int position,
            int arity,
            String nullHint,
            SlotWriter getters,
            BinaryWriters.@Nullable OfSlot binary,
            ColumnWriter column,
            RowData row) {
        byte[] bytes = binary != null && row instanceof BinaryRowData && row.getArity() == arity
                ? BinaryLayout.onHeap(row)
                : null;
        if (binary == null || bytes == null) {
            if (row.isNullAt(position)) {
                writeNull(column, nullHint);
            } else {
                getters.write(row, position, column);
            }
            return;
        }
        int start = BinaryLayout.start(row);
        if (BinaryLayout.isNullInRow(bytes, start, position)) {
            writeNull(column, nullHint);
        } else {
            binary.write(bytes, start, start + BinaryLayout.slotInRow(arity, position), column);
        }
    }

    private static void writeNull(ColumnWriter column, String hint) {
        try {
            column.writeNull();
        } catch (ValueException e) {
            throw new ValueException(e.getMessage() + hint);
        }
    }
}
