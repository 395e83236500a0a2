package org.apache.flink.connector.clickhouse.core.record.text;

import java.util.List;
import org.apache.flink.connector.clickhouse.core.type.Column;
import org.apache.flink.connector.clickhouse.record.RecordReader;
import org.jspecify.annotations.Nullable;

/** One row of a record: where it lies, and who can read it. A cutter reuses it from row to row. */
public final class InputRow {
    public byte[] text = new byte[0];
    public int from;
    public int to;
    /** Whether the record holds nothing else. */
    public boolean isAlone;
    /** Null if only the server reads the row. */
    public @Nullable RecordReader<InputRow> reader;
    /** What a row without a reader has values for. */
    public List<Column> columns = List.of();

    public InputRow set(byte[] bytes, int start, int end, boolean alone) {
        // Mostly the same array, and a store would cost a write barrier.
        if (text != bytes) {
            text = bytes;
        }
        from = start;
        to = end;
        isAlone = alone;
        return this;
    }

    /** A copy that stays good until the next record. */
    public InputRow copy() {
        InputRow copy = new InputRow().set(text, from, to, false);
        copy.reader = reader;
        copy.columns = columns;
        return copy;
    }
}
