package org.apache.flink.connector.clickhouse.core.write.binding;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.clickhouse.core.codec.writer.RowWriter;
import org.apache.flink.connector.clickhouse.core.record.RecordException;
import org.apache.flink.connector.clickhouse.core.write.binding.ColumnSlots.Slot;
import org.apache.flink.connector.clickhouse.record.Field;
import org.apache.flink.connector.clickhouse.record.FieldOutput;
import org.apache.flink.connector.clickhouse.record.RecordReader;
import org.apache.flink.connector.clickhouse.record.ValueOutput;
import org.apache.flink.connector.clickhouse.record.ValueType;

/** Leads the fields that each record names itself to their columns. An absent field asks for its column's default. */
final class NamedFields<T> implements FieldOutput, RowWriter<T> {
    /** Bounds the memory that endless spellings of the keys could take. */
    private static final int MAX_SPELLINGS = 10_000;

    private final RecordReader<T> reader;
    private final ColumnSlots<T> slots;
    private final Map<Object, Spelling> byKey = new HashMap<>();
    /** By number, from one that stands for the start of a record. */
    private Spelling[] spellings;

    // A number, because storing a reference for each field would cost a write barrier.
    private int previous;

    /** A key as the records give it. */
    private static final class Spelling {
        final Object key;
        final Slot slot;
        final int number;
        /** The one that came after it the last time, and most likely does again. */
        Spelling next = this;

        Spelling(Object key, Slot slot, int number) {
            this.number = number;
            this.key = key;
            this.slot = slot;
        }
    }

    NamedFields(RecordReader<T> reader, ColumnSlots<T> slots) {
        this.reader = reader;
        this.slots = slots;
        spellings = new Spelling[] {new Spelling(new Object(), slots.skipped, 0)};
    }

    @Override
    public void write(T record) throws Exception {
        slots.beginRecord();
        previous = 0;
        reader.read(record, this);
        for (int i = 0; slots.filled < slots.all.length; i++) {
            Slot slot = slots.all[i];
            if (slot.writtenIn != slots.recordNumber) {
                slots.writeAbsent(record, slot);
                slots.filled++;
            }
        }
    }

    @Override
    public ValueOutput field(int index) {
        throw new RecordException("the reader gives a field by position, and declares no fields");
    }

    @Override
    public ValueOutput field(String name) {
        return output(name);
    }

    @Override
    public ValueOutput field(Field field) {
        return output(field);
    }

    /** Takes a name or a {@link Field}. */
    private ValueOutput output(Object key) {
        Slot slot = slotOf(key);
        if (slot.writer == null) {
            slot.leftOut.run();
            return slot.otherwise;
        }
        slots.claim(slot, key);
        return slot.writer;
    }

    private Slot slotOf(Object key) {
        Spelling guess = spellings[previous].next;
        if (key != guess.key && !key.equals(guess.key)) {
            return lookUp(key);
        }
        previous = guess.number;
        return guess.slot;
    }

    private Slot lookUp(Object key) {
        Spelling known = byKey.get(key);
        if (known == null) {
            Slot slot = find(key instanceof Field ? (Field) key : Field.of((String) key, ValueType.ANY));
            if (byKey.size() == MAX_SPELLINGS) {
                return slot;
            }
            known = new Spelling(key, slot, byKey.size() + 1);
            byKey.put(key, known);
            if (known.number == spellings.length) {
                spellings = Arrays.copyOf(spellings, 2 * known.number);
            }
            spellings[known.number] = known;
        }
        spellings[previous].next = known;
        previous = known.number;
        return known.slot;
    }

    private Slot find(Field field) {
        // The missing columns of a record are added together, once it is refused.
        if (!slots.schema.isUntyped(field) && !field.isPositional() && slots.hasColumn(field)) {
            slots.follow(List.of(field));
        }
        return slots.find(field);
    }
}
