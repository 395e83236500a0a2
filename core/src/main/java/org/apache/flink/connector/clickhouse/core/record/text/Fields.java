package org.apache.flink.connector.clickhouse.core.record.text;

import java.util.Arrays;
import org.apache.flink.connector.clickhouse.record.ValueOutput;
import org.jspecify.annotations.Nullable;

/** One row of a positional format, split into fields. It is reused from row to row. */
abstract class Fields {
    /** The record ends before the row does. */
    static final int OPEN = -1;

    final InputTable table;
    byte[] text = new byte[0];
    // The row without its line break.
    int rowStart;
    int rowEnd;
    int count;
    // Each field's content, without quotes and the spaces that are trimmed.
    int[] from = new int[16];
    int[] to = new int[16];
    /** Why the line is no row of this format, if it is none. */
    @Nullable
    String problem;

    Fields(InputTable table) {
        this.table = table;
    }

    static Fields of(InputTable table) {
        Syntax syntax = table.dialect.syntax();
        return syntax == Syntax.CSV
                ? new CsvFields(table)
                : syntax == Syntax.JSON_ARRAYS ? new JsonArrayFields(table) : new TsvFields(table);
    }

    /** Splits the row at {@code start}. Returns where the next one starts, or {@link #OPEN}. */
    abstract int split(byte[] record, int start, int end, char delimiter);

    /** Whether a row that was open is sure to be open after this record too. It spares reading the row again. */
    boolean staysOpen(byte[] record, int size, char delimiter) {
        return false;
    }

    /** Whether a field asks for its column's default. */
    abstract boolean isDefault(int field, FieldTarget target);

    abstract void read(int field, FieldTarget target, ValueOutput out);

    /** What a field says, as a name in a header. */
    String name(int field) {
        return ByteSearch.string(text, from[field], to[field]);
    }

    boolean isQuoted(int field) {
        return false;
    }

    final boolean isEmpty(int field) {
        return from[field] == to[field] && !isQuoted(field);
    }

    final void begin(byte[] record, int start) {
        // Mostly the same array, and a store would cost a write barrier.
        if (text != record) {
            text = record;
        }
        rowStart = start;
        count = 0;
        problem = null;
    }

    final void add(int contentFrom, int contentTo) {
        if (count == from.length) {
            from = Arrays.copyOf(from, count * 2);
            to = Arrays.copyOf(to, count * 2);
        }
        from[count] = contentFrom;
        to[count++] = contentTo;
    }

    /** The number of fields up to the last that has anything in it. */
    final int filled() {
        int filled = count;
        while (filled > 0 && isEmpty(filled - 1)) {
            filled--;
        }
        return filled;
    }

    /** Whether the line holds nothing that could be a value. */
    boolean isBlank() {
        return count == 0 || (count == 1 && isEmpty(0));
    }

    final String excerpt() {
        return ByteSearch.excerpt(text, rowStart, rowEnd);
    }
}
