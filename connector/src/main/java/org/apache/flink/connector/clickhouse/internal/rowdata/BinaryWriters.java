package org.apache.flink.connector.clickhouse.internal.rowdata;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.clickhouse.core.bytes.LittleEndian;
import org.apache.flink.connector.clickhouse.core.column.ColumnWriter;
import org.apache.flink.connector.clickhouse.core.column.MapWriter;
import org.apache.flink.connector.clickhouse.core.column.TupleWriter;
import org.apache.flink.connector.clickhouse.core.type.ColumnType;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Writes values straight from the bytes of Flink's binary rows, whose getters would make an object for each. */
final class BinaryWriters {

    private BinaryWriters() {}

    /** Adds the value, which is not null, whose slot is at {@code at} in the row or array that begins at {@code start}. */
    @FunctionalInterface
    interface OfSlot {
        void write(byte[] bytes, int start, int at, ColumnWriter to);
    }

    /** Adds the array, map or row that begins at {@code start}. */
    @FunctionalInterface
    interface OfWhole {
        void write(byte[] bytes, int start, ColumnWriter to);
    }

    /** Null if the value, or one inside it, must be read through the getters. */
    static @Nullable OfSlot ofSlot(LogicalType type, ColumnType column) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return (bytes, start, at, to) -> to.writeBoolean(bytes[at] != 0);
            case TINYINT:
                return (bytes, start, at, to) -> to.writeLong(bytes[at]);
            case SMALLINT:
                return (bytes, start, at, to) -> to.writeLong(LittleEndian.signed(bytes, at, Short.BYTES));
            case INTEGER:
            case INTERVAL_YEAR_MONTH:
                return (bytes, start, at, to) -> to.writeLong(LittleEndian.getInt(bytes, at));
            case BIGINT:
                return (bytes, start, at, to) -> to.writeLong(LittleEndian.getLong(bytes, at));
            case FLOAT:
                return (bytes, start, at, to) -> to.writeFloat(Float.intBitsToFloat(LittleEndian.getInt(bytes, at)));
            case DOUBLE:
                return (bytes, start, at, to) ->
                        to.writeDouble(Double.longBitsToDouble(LittleEndian.getLong(bytes, at)));
            case DECIMAL:
                return decimal(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            case CHAR:
            case VARCHAR:
                return (bytes, start, at, to) -> {
                    long slot = LittleEndian.getLong(bytes, at);
                    to.writeUtf8(bytes, BinaryLayout.textStart(slot, start, at), BinaryLayout.textLength(slot));
                };
            case BINARY:
            case VARBINARY:
                return (bytes, start, at, to) -> {
                    long slot = LittleEndian.getLong(bytes, at);
                    to.writeBytes(bytes, BinaryLayout.textStart(slot, start, at), BinaryLayout.textLength(slot));
                };
            case DATE:
                return (bytes, start, at, to) -> to.writeDate(LittleEndian.getInt(bytes, at));
            case TIME_WITHOUT_TIME_ZONE:
                return (bytes, start, at, to) ->
                        to.writeTime(TimeUnit.MILLISECONDS.toNanos(LittleEndian.getInt(bytes, at)));
            case INTERVAL_DAY_TIME:
                return (bytes, start, at, to) ->
                        to.writeTime(TimeUnit.MILLISECONDS.toNanos(LittleEndian.getLong(bytes, at)));
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return timestamp(LogicalTypeChecks.getPrecision(type), true);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return timestamp(LogicalTypeChecks.getPrecision(type), false);
            default:
                OfWhole whole = ofWhole(type, column);
                return whole == null
                        ? null
                        : (bytes, start, at, to) ->
                                whole.write(bytes, start + BinaryLayout.offset(LittleEndian.getLong(bytes, at)), to);
        }
    }

    private static OfSlot decimal(int precision, int scale) {
        if (DecimalData.isCompact(precision)) {
            return (bytes, start, at, to) -> to.writeDecimal(LittleEndian.getLong(bytes, at), scale);
        }
        return (bytes, start, at, to) -> {
            long slot = LittleEndian.getLong(bytes, at);
            int first = start + BinaryLayout.offset(slot);
            int length = (int) slot;
            if (length > Long.BYTES) {
                to.writeBigDecimal(new BigDecimal(new BigInteger(bytes, first, length), scale));
                return;
            }
            long unscaled = bytes[first];
            for (int i = 1; i < length; i++) {
                unscaled = unscaled << Byte.SIZE | (bytes[first + i] & 0xFF);
            }
            to.writeDecimal(unscaled, scale);
        };
    }

    private static OfSlot timestamp(int precision, boolean local) {
        if (TimestampData.isCompact(precision)) {
            return (bytes, start, at, to) -> SlotWriters.writeTimestamp(LittleEndian.getLong(bytes, at), 0, local, to);
        }
        return (bytes, start, at, to) -> {
            long slot = LittleEndian.getLong(bytes, at);
            SlotWriters.writeTimestamp(
                    LittleEndian.getLong(bytes, start + BinaryLayout.offset(slot)), (int) slot, local, to);
        };
    }

    /** Null as for {@link #ofSlot}, and for a scalar. */
    static @Nullable OfWhole ofWhole(LogicalType type, ColumnType column) {
        Parts parts = Parts.of(type, column);
        if (parts == null) {
            return null;
        }
        List<OfSlot> inner = parts.map(BinaryWriters::ofSlot);
        if (inner.contains(null)) {
            return null;
        }
        switch (type.getTypeRoot()) {
            case ARRAY:
                OfWhole elements = BinaryElements.writer(type.getChildren().get(0), inner.get(0));
                return (bytes, start, to) ->
                        elements.write(bytes, start, to.beginArray(LittleEndian.getInt(bytes, start)));
            case MAP:
                return map(
                        BinaryElements.writer(type.getChildren().get(0), inner.get(0)),
                        BinaryElements.writer(type.getChildren().get(1), inner.get(1)));
            default:
                return row(parts, inner.toArray(new OfSlot[0]));
        }
    }

    /** A map is the bytes that its keys take, the array of the keys and that of the values. */
    private static OfWhole map(OfWhole keys, OfWhole values) {
        return (bytes, start, to) -> {
            int keysAt = start + Integer.BYTES;
            MapWriter entries = to.beginMap(LittleEndian.getInt(bytes, keysAt));
            keys.write(bytes, keysAt, entries.keys());
            values.write(bytes, keysAt + LittleEndian.getInt(bytes, start), entries.values());
        };
    }

    private static OfWhole row(Parts parts, OfSlot[] fields) {
        return (bytes, start, to) -> {
            TupleWriter tuple = parts.beginTuple(to);
            for (int i = 0; i < fields.length; i++) {
                ColumnWriter element = tuple.field(parts.position(i));
                if (BinaryLayout.isNullInRow(bytes, start, i)) {
                    element.writeNull();
                } else {
                    fields[i].write(bytes, start, start + BinaryLayout.slotInRow(fields.length, i), element);
                }
            }
        };
    }
}
