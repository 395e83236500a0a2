package org.apache.flink.connector.clickhouse.internal.rowdata;

import java.util.function.UnaryOperator;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;

/** Copies a binary row that lies off the heap or across segments, as after a sort, into one reused array. */
final class HeapRows implements UnaryOperator<RowData> {
    private final BinaryRowData copy;
    private byte[] bytes = new byte[0];

    HeapRows(int arity) {
        copy = new BinaryRowData(arity);
    }

    @Override
    public RowData apply(RowData row) {
        return row instanceof BinaryRowData && BinaryLayout.onHeap(row) == null && row.getArity() == copy.getArity()
                ? copyOf((BinaryRowData) row)
                : row;
    }

    private RowData copyOf(BinaryRowData row) {
        int size = row.getSizeInBytes();
        if (bytes.length < size) {
            bytes = new byte[size + size / 2];
            copy.pointTo(MemorySegmentFactory.wrap(bytes), 0, size);
        }
        BinarySegmentUtils.copyToBytes(row.getSegments(), row.getOffset(), bytes, 0, size);
        copy.setTotalSize(size);
        return copy;
    }
}
