package org.apache.flink.connector.clickhouse.internal.rowdata;

import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.clickhouse.core.column.ColumnWriter;
import org.apache.flink.connector.clickhouse.core.type.ColumnType;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinarySection;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Makes the writer that reads a plain Flink SQL type through the getters. It keeps no state, and boxes nothing. */
final class SlotWriters {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private SlotWriters() {}

    /** The writer of values that may be null. */
    static SlotWriter orNull(LogicalType type, Slots slots, ColumnType column) {
        SlotWriter present = of(type, slots, column);
        return (in, at, to) -> {
            if (slots.isNull(in, at)) {
                to.writeNull();
            } else {
                present.write(in, at, to);
            }
        };
    }

    /** The writer of values that are not null. */
    static SlotWriter of(LogicalType type, Slots slots, ColumnType column) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return (in, at, to) -> to.writeBoolean(slots.getBoolean(in, at));
            case TINYINT:
                return (in, at, to) -> to.writeLong(slots.getByte(in, at));
            case SMALLINT:
                return (in, at, to) -> to.writeLong(slots.getShort(in, at));
            case INTEGER:
            case INTERVAL_YEAR_MONTH:
                return (in, at, to) -> to.writeLong(slots.getInt(in, at));
            case BIGINT:
                return (in, at, to) -> to.writeLong(slots.getLong(in, at));
            case FLOAT:
                return (in, at, to) -> to.writeFloat(slots.getFloat(in, at));
            case DOUBLE:
                return (in, at, to) -> to.writeDouble(slots.getDouble(in, at));
            case DECIMAL:
                return decimal(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type), slots);
            case CHAR:
            case VARCHAR:
                return text(slots);
            case BINARY:
            case VARBINARY:
                return bytes(slots);
            case DATE:
                return (in, at, to) -> to.writeDate(slots.getInt(in, at));
            case TIME_WITHOUT_TIME_ZONE:
                return (in, at, to) -> to.writeTime(TimeUnit.MILLISECONDS.toNanos(slots.getInt(in, at)));
            case INTERVAL_DAY_TIME:
                return (in, at, to) -> to.writeTime(TimeUnit.MILLISECONDS.toNanos(slots.getLong(in, at)));
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return timestamp(LogicalTypeChecks.getPrecision(type), true, slots);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return timestamp(LogicalTypeChecks.getPrecision(type), false, slots);
            case ARRAY:
            case MAP:
            case ROW:
                return CompositeWriters.of(type, slots, column);
            default:
                if (Variants.isVariant(type)) {
                    return new Variants(slots)::write;
                }
                return (in, at, to) -> {
                    throw to.refuse(type.asSummaryString(), "ClickHouse has no such type");
                };
        }
    }

    private static SlotWriter text(Slots slots) {
        return (in, at, to) -> {
            BinaryStringData text = (BinaryStringData) slots.getString(in, at);
            BinarySection section = text.getBinarySection();
            if (section == null) {
                to.writeString(text.getJavaObject());
                return;
            }
            byte[] bytes = BinaryLayout.onHeap(section);
            to.writeUtf8(
                    bytes == null ? text.toBytes() : bytes,
                    bytes == null ? 0 : section.getOffset(),
                    section.getSizeInBytes());
        };
    }

    private static SlotWriter bytes(Slots slots) {
        return (in, at, to) -> {
            byte[] bytes = slots.getBinary(in, at);
            to.writeBytes(bytes, 0, bytes.length);
        };
    }

    private static SlotWriter decimal(int precision, int scale, Slots slots) {
        return (in, at, to) -> {
            DecimalData value = slots.getDecimal(in, at, precision, scale);
            if (value.isCompact()) {
                to.writeDecimal(value.toUnscaledLong(), value.scale());
            } else {
                to.writeBigDecimal(value.toBigDecimal());
            }
        };
    }

    private static SlotWriter timestamp(int precision, boolean local, Slots slots) {
        return (in, at, to) -> {
            TimestampData value = slots.getTimestamp(in, at, precision);
            writeTimestamp(value.getMillisecond(), value.getNanoOfMillisecond(), local, to);
        };
    }

    static void writeTimestamp(long millis, int nanoOfMilli, boolean local, ColumnWriter to) {
        long second = Math.floorDiv(millis, 1000);
        int nano = (int) (millis - second * 1000) * NANOS_PER_MILLI + nanoOfMilli;
        if (local) {
            to.writeLocalDateTime(second, nano);
        } else {
            to.writeInstant(second, nano);
        }
    }
}
