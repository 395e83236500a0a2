package org.apache.flink.connector.clickhouse.internal.rowdata;

import com.google.common.base.Throwables;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.apache.flink.connector.clickhouse.core.column.ColumnWriter;
import org.apache.flink.connector.clickhouse.core.column.MapWriter;
import org.apache.flink.connector.clickhouse.core.column.TupleWriter;
import org.apache.flink.connector.clickhouse.core.type.ColumnType;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** The writers of ARRAY, MAP and ROW. A column of the same shape is filled part by part; any other gets an object. */
final class CompositeWriters {
    private CompositeWriters() {}

    static SlotWriter of(LogicalType type, Slots slots, ColumnType column) {
        Parts parts = Parts.of(type, column);
        if (parts == null) {
            SlotReaders.SlotReader whole = SlotReaders.of(type, slots);
            return (in, at, to) -> to.writeObject(whole.read(in, at));
        }
        MethodHandle binary = BinaryComposites.ofWhole(type, column);
        switch (type.getTypeRoot()) {
            case ARRAY:
                return array(slots, inner(parts, Slots.ARRAY).get(0), binary);
            case MAP:
                List<SlotWriter> entry = inner(parts, Slots.ARRAY);
                return map(slots, entry.get(0), entry.get(1), binary);
            default:
                return row(slots, parts, inner(parts, Slots.ROW).toArray(new SlotWriter[0]), binary);
        }
    }

    private static List<SlotWriter> inner(Parts parts, Slots slots) {
        return parts.map((type, column) -> SlotWriters.orNull(type, slots, column));
    }

    /** A row of objects often holds a binary value, as after a projection. */
    private static boolean wroteBinary(@Nullable MethodHandle binary, Object value, ColumnWriter to) {
        byte[] bytes = BinaryLayout.onHeap(value);
        if (binary == null || bytes == null) {
            return false;
        }
        try {
            binary.invokeExact(bytes, BinaryLayout.start(value), to);
        } catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new AssertionError(e);
        }
        return true;
    }

    private static SlotWriter array(Slots slots, SlotWriter element, @Nullable MethodHandle binary) {
        return (in, at, to) -> {
            ArrayData array = slots.getArray(in, at);
            if (!wroteBinary(binary, array, to)) {
                writeAll(array, element, to.beginArray(array.size()));
            }
        };
    }

    private static SlotWriter map(Slots slots, SlotWriter key, SlotWriter value, @Nullable MethodHandle binary) {
        return (in, at, to) -> {
            MapData map = slots.getMap(in, at);
            if (!wroteBinary(binary, map, to)) {
                MapWriter entries = to.beginMap(map.size());
                writeAll(map.keyArray(), key, entries.keys());
                writeAll(map.valueArray(), value, entries.values());
            }
        };
    }

    private static void writeAll(ArrayData array, SlotWriter element, ColumnWriter to) {
        for (int i = 0, size = array.size(); i < size; i++) {
            element.write(array, i, to);
        }
    }

    private static SlotWriter row(Slots slots, Parts parts, SlotWriter[] fields, @Nullable MethodHandle binary) {
        return (in, at, to) -> {
            RowData row = slots.getRow(in, at, fields.length);
            if (row.getArity() != fields.length || !wroteBinary(binary, row, to)) {
                TupleWriter tuple = parts.beginTuple(to);
                for (int i = 0; i < fields.length; i++) {
                    fields[i].write(row, i, tuple.field(parts.position(i)));
                }
            }
        };
    }
}
