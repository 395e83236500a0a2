package org.apache.flink.connector.clickhouse.internal.rowdata;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Map;
import org.apache.flink.connector.clickhouse.core.bytes.LittleEndian;
import org.apache.flink.connector.clickhouse.core.column.ColumnWriter;
import org.apache.flink.connector.clickhouse.core.column.Handles;
import org.apache.flink.connector.clickhouse.core.type.TypeKind;
import org.apache.flink.connector.clickhouse.internal.rowdata.BinaryWriters.OfSlot;
import org.apache.flink.connector.clickhouse.internal.rowdata.BinaryWriters.OfWhole;
import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Adds each element of a binary array as a value of its own. */
final class BinaryElements {
    private static final Map<LogicalTypeRoot, TypeKind> LAID_OUT_ALIKE = Map.of(
            LogicalTypeRoot.TINYINT, TypeKind.INT8,
            LogicalTypeRoot.SMALLINT, TypeKind.INT16,
            LogicalTypeRoot.INTEGER, TypeKind.INT32,
            LogicalTypeRoot.BIGINT, TypeKind.INT64,
            LogicalTypeRoot.FLOAT, TypeKind.FLOAT32,
            LogicalTypeRoot.DOUBLE, TypeKind.FLOAT64);

    private static final MethodHandle SIZE = Handles.named(MethodHandles.lookup(), "size");
    private static final MethodHandle IS_NULL = Handles.named(MethodHandles.lookup(), "isNull");
    private static final MethodHandle WRITE_NULL = Handles.named(MethodHandles.lookup(), "writeNull");
    private static final MethodHandle WRITE_ONE = Handles.named(MethodHandles.lookup(), "writeOne");

    private BinaryElements() {}

    static OfWhole writer(LogicalType type, OfSlot element) {
        OfWhole oneByOne = loop(BinaryArrayData.calculateFixLengthPartSize(type), element);
        TypeKind alike = LAID_OUT_ALIKE.get(type.getTypeRoot());
        return alike == null
                ? oneByOne
                : (bytes, start, to) -> {
                    int size = size(bytes, start);
                    int slots = start + BinaryArrayData.calculateHeaderInBytes(size);
                    if (BinaryLayout.hasNull(bytes, start, slots) || !to.tryCopy(alike, bytes, slots, size)) {
                        oneByOne.write(bytes, start, to);
                    }
                };
    }

    private static OfWhole loop(int stride, OfSlot element) {
        MethodHandle loop = Handles.loop(
                SIZE,
                MethodHandles.guardWithTest(
                        IS_NULL, WRITE_NULL, MethodHandles.insertArguments(WRITE_ONE, 0, stride, element)));
        return (bytes, start, to) -> {
            try {
                loop.invokeExact(bytes, start, start + BinaryArrayData.calculateHeaderInBytes(size(bytes, start)), to);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new UndeclaredThrowableException(e);
            }
        };
    }

    static int size(byte[] bytes, int start) {
        return LittleEndian.getInt(bytes, start);
    }

    static boolean isNull(int index, byte[] bytes, int start) {
        return BinaryLayout.isNullInArray(bytes, start, index);
    }

    static void writeNull(int index, byte[] bytes, int start, int slots, ColumnWriter to) {
        to.writeNull();
    }

    static void writeOne(int stride, OfSlot element, int index, byte[] bytes, int start, int slots, ColumnWriter to) {
        element.write(bytes, start, slots + index * stride, to);
    }
}
