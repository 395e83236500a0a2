package org.apache.flink.connector.clickhouse.core.column;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for the numbers that their columns store as they are. Those of one record lie side by side in an array,
 * and reach their writers later, many at a time. A record then touches a few cache lines, and not four for each column.
 */
public final class Cells {
    /** What a step's {@link Step.Plain number} is for a null, or any value that is left to the column's writer. */
    public static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final int MOST_VALUES = 1 << 14;
    private static final int FEWEST_RECORDS = 16;

    /** As many as the compiler still inlines. */
    private static final int IN_A_STEP = 16;

    private static final MethodHandle PUT = Handles.named(MethodHandles.lookup(), "put");
    private static final MethodHandle PUT_ALL = Handles.named(MethodHandles.lookup(), "putAll");

    private final List<Cell> cells = new ArrayList<>();
    private long[] values = new long[0];
    private int stride;

    /** Where the values of the record being written start. */
    private int current;

    /** Takes over a column's only step, or returns false if that is not one for a number that the column stores as it is. */
    public boolean adopt(Step step, ColumnWriter column) {
        Step.Plain number = step.number;
        if (number == null || !(column instanceof FixedWidthWriter)) {
            return false;
        }
        FixedWidthWriter writer = (FixedWidthWriter) column;
        Range<Long> range = writer.width <= Long.BYTES ? writer.storedAsIs(number.kind, number.scale) : null;
        if (range != null) {
            cells.add(new Cell(stride++, writer, range, step, number));
            values = new long[stride];
        }
        return range != null;
    }

    /** The steps that take the place of the adopted ones. */
    public List<Step> steps() {
        return Lists.partition(cells, IN_A_STEP).stream().map(this::step).collect(Collectors.toList());
    }

    private Step step(List<Cell> group) {
        List<Object> key = group.stream().flatMap(cell -> cell.key.stream()).collect(Collectors.toList());
        return new Step(key, List.of(this), () -> {
                    MethodHandle each = Handles.inOrder(Lists.transform(group, Cell::code));
                    return MethodHandles.insertArguments(
                            PUT_ALL, 0, each.asType(each.type().erase()), group.get(0).index, group.size());
                })
                .countingAs(group.size() / 2);
    }

    static void putAll(MethodHandle each, int first, int count, Cells to, Object record, @Nullable Object prepared)
            throws Throwable {
        try {
            each.invokeExact((Object) to, (Object) to.values, to.current, record, prepared);
        } catch (Exception e) {
            // The usual step knows what to say of it.
            to.convertAll(first, count, record, prepared);
        }
    }

    private void convertAll(int first, int count, Object record, @Nullable Object prepared) throws Exception {
        for (int i = first; i < first + count; i++) {
            values[current + i] = cells.get(i).convert(record, prepared);
        }
    }

    static void put(
            int cell,
            long min,
            long max,
            Cells to,
            long[] values,
            int current,
            long value,
            Object record,
            @Nullable Object prepared)
            throws Exception {
        values[current + cell] =
                value >= min && value <= max ? value : to.cells.get(cell).convert(record, prepared);
    }

    /** Keeps the values of the record that was just written. Without this call, the next one overwrites them. */
    public void endRecord() {
        current += stride;
        if (values.length - current < stride) {
            makeRoom();
        }
    }

    private void makeRoom() {
        if (values.length < Math.max(MOST_VALUES, FEWEST_RECORDS * stride)) {
            values = Arrays.copyOf(values, 2 * values.length);
        } else {
            flush();
        }
    }

    /** Hands the values to their writers, which are not up to date before. */
    public void flush() {
        for (int i = 0; i < stride; i++) {
            cells.get(i).writer.putEach(values, i, stride, current / stride);
        }
        current = 0;
    }

    private static final class Cell {
        private final int index;
        private final FixedWidthWriter writer;
        private final long min;
        private final long max;
        private final Step.Plain number;
        private final List<Object> key;
        private final Supplier<Chains.Chain> usualWay;

        Cell(int index, FixedWidthWriter writer, Range<Long> range, Step step, Step.Plain number) {
            this.index = index;
            this.writer = writer;
            this.min = Math.max(range.lowerEndpoint(), NOT_PLAIN + 1);
            this.max = range.upperEndpoint();
            this.number = number;
            this.key = new ArrayList<>(step.key);
            key.addAll(List.of(index, min, max, number.scale));
            this.usualWay = Suppliers.memoize(() -> new Chains.Chain(List.of(step)));
        }

        /** With the reader's own types, so that a record is cast once and not for each number. */
        MethodHandle code() {
            MethodHandle read = number.reader.get();
            MethodHandle put = MethodHandles.insertArguments(PUT, 0, index, min, max);
            MethodType exact = put.type()
                    .changeParameterType(4, read.type().parameterType(0))
                    .changeParameterType(5, read.type().parameterType(1));
            return MethodHandles.foldArguments(put.asType(exact), 3, read);
        }

        /** Lets the writer refuse the value, or say what it stores for it. */
        long convert(Object record, @Nullable Object prepared) throws Exception {
            usualWay.get().run(record, prepared);
            return writer.takeLast();
        }
    }
}
