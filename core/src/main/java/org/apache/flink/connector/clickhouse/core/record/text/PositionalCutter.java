package org.apache.flink.connector.clickhouse.core.record.text;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.connector.clickhouse.core.codec.bytes.ByteBuf;
import org.apache.flink.connector.clickhouse.core.record.text.HeaderState.Stage;
import org.apache.flink.connector.clickhouse.core.type.Column;
import org.apache.flink.connector.clickhouse.exception.RowException;
import org.apache.flink.connector.clickhouse.exception.SchemaException;
import org.jspecify.annotations.Nullable;

/** Cuts CSV, TSV and JSON arrays into rows. It takes headers out, and joins the records that a quoted value spans. */
public final class PositionalCutter implements RowCutter {
    private final InputTable table;
    private final Fields fields;
    private final HeaderSpotter spotter;
    private final InputRow row = new InputRow();
    private final boolean takesAnyWidth;
    private final ByteBuf unfinished = new ByteBuf();
    private final ByteBuf joined = new ByteBuf();
    private HeaderState committed;
    private boolean restored;

    // What the record in hand leaves behind.
    private HeaderState state;
    private final InputRow tail = new InputRow();
    private boolean extendsUnfinished;

    public PositionalCutter(InputTable table) {
        this.table = table;
        fields = Fields.of(table);
        spotter = new HeaderSpotter(fields);
        takesAnyWidth = table.dialect.takesAnyWidth();
        committed = HeaderState.atStart(fields);
        state = committed;
    }

    @Override
    public boolean cut(byte[] record, int size, Rows rows) {
        // Here and below, a needless store would cost a write barrier.
        if (state != committed) {
            state = committed;
        }
        tail.to = tail.from;
        extendsUnfinished = unfinished.size() > 0 && fields.staysOpen(record, size, state.delimiter);
        if (extendsUnfinished) {
            checkNotInterleaved(record, size, rows);
            tail.set(record, 0, size, false);
            return true;
        } else if (unfinished.size() == 0) {
            return cutRows(record, size, rows);
        }
        joined.setSize(0);
        joined.put(unfinished);
        joined.put(record, 0, size);
        return cutRows(joined.array(), joined.size(), rows);
    }

    private boolean cutRows(byte[] text, int size, Rows rows) {
        int first = ByteSearch.skipMarks(text, 0, size);
        for (int at = first; at < size; at = ByteSearch.skipMarks(text, row.to, size)) {
            int next = fields.split(text, at, size, state.delimiter);
            if (next == Fields.OPEN) {
                tail.set(text, at, size, false);
                break;
            }
            row.set(text, at, next, at == first && next == size);
            if (row.reader != state.reader) {
                row.reader = state.reader;
            }
            if (!isBlank(state.reader) && !take(rows)) {
                return false;
            }
        }
        return true;
    }

    private boolean take(Rows rows) {
        PositionalReader reader = state.reader;
        boolean fits = reader != null && fitsWidth(reader);
        RowException refusal = null;
        try {
            if (reader != null && fits) {
                if (state.stage == Stage.AMONG_ROWS
                        && !((reader.takesWords || table.verbatim) && spotter.mayBeHeader())) {
                    return rows.add(row);
                }
                rows.check(row);
            }
        } catch (RowException e) {
            refusal = e;
        }
        boolean isValid = fits && refusal == null;
        HeaderState afterHeader = spotter.read(state, row.to, isValid);
        if (afterHeader == null && !isValid) {
            throw spotter.explain(state, refusal);
        }
        state = afterHeader != null ? afterHeader : state.amongRows();
        return afterHeader != null || rows.add(row);
    }

    private boolean isBlank(@Nullable PositionalReader reader) {
        if (fields.count > 1) {
            return fields.isEmpty(0)
                    && fields.filled() == 0
                    && (reader == null || !reader.takesEmptyRow || fields.count < reader.width);
        }
        // TSV has no other way to write a row of one empty string.
        boolean isValue =
                fields instanceof TsvFields && reader != null && reader.width == 1 && reader.targets[0].takesEmpty;
        return !isValue && fields.isBlank();
    }

    private boolean fitsWidth(PositionalReader reader) {
        return fields.problem == null
                && (fields.count == reader.width
                        || takesAnyWidth
                        || (fields.count > reader.width && state.takesPadding && fields.filled() <= reader.width));
    }

    /** With several subtasks, the rest of a value may have gone elsewhere. A whole row in its place gives that away. */
    private void checkNotInterleaved(byte[] record, int size, Rows rows) {
        PositionalReader reader = state.reader;
        if (table.parallelism == 1
                || table.verbatim
                || reader == null
                || reader.takesWords
                || reader.width < 2
                || fields.split(record, 0, size, state.delimiter) == Fields.OPEN
                || fields.count != reader.width
                || fields.problem != null) {
            return;
        }
        row.set(record, 0, size, true).reader = reader;
        try {
            rows.check(row);
        } catch (RowException noRow) {
            return;
        }
        throw new SchemaException("A whole row for " + table.schema.name() + " arrived in the middle of the value in "
                + ByteSearch.excerpt(unfinished.array(), 0, unfinished.size()).strip() + ". Either its quote is not "
                + "closed, or its lines went to different subtasks: pass each row as one record, or run the sink "
                + "and its source with a parallelism of 1.");
    }

    @Override
    public void commit() {
        if (committed != state) {
            committed = state;
        }
        if (!extendsUnfinished) {
            unfinished.setSize(0);
        }
        if (tail.from < tail.to) {
            unfinished.put(tail.text, tail.from, tail.to - tail.from);
        }
    }

    @Override
    public Optional<List<Column>> knownColumns() {
        return table.declaredHeader == null || committed.reader == null
                ? Optional.empty()
                : Optional.of(committed.reader.columns);
    }

    @Override
    public ByteBuf unfinished() {
        return unfinished;
    }

    @Override
    public boolean remembersColumns() {
        return table.declaredHeader == null && table.dialect.headerLines() == 0;
    }

    @Override
    public void snapshot(DataOutput out, boolean forNewSubtask) throws IOException {
        (forNewSubtask ? committed.forNewSubtask(fields) : committed).write(out, table);
    }

    @Override
    public void restore(DataInput in, int version) throws IOException {
        HeaderState stored = HeaderState.read(in, version, fields);
        committed = restored ? committed.merge(stored) : stored;
        restored = true;
        if (!committed.seen.isEmpty()) {
            spotter.expect(committed.seen.get(0));
        }
    }
}
