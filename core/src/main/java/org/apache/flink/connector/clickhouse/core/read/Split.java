package org.apache.flink.connector.clickhouse.core.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a table that meet a condition, less those already read. */
public final class Split {
    private final int number;
    private final long query;
    private final int keys;
    private final String condition;
    private final @Nullable SplitPosition position;

    Split(int number, long query, int keys, String condition, @Nullable SplitPosition position) {
        this.number = number;
        this.query = query;
        this.keys = keys;
        this.condition = condition;
        this.position = position;
    }

    public int number() {
        return number;
    }

    /** The fingerprint of the scan that this split and its position belong to. */
    long query() {
        return query;
    }

    /** How many of the scan's keys order the rows. */
    int keys() {
        return keys;
    }

    String condition() {
        return condition;
    }

    @Nullable
    SplitPosition position() {
        return position;
    }

    public Split at(SplitPosition reached) {
        return new Split(number, query, keys, condition, reached);
    }

    /** The caller stores a version with it. */
    public void writeTo(DataOutputStream out) throws IOException {
        out.writeInt(number);
        out.writeLong(query);
        out.writeInt(keys);
        writeText(condition, out);
        out.writeBoolean(position != null);
        if (position != null) {
            out.writeLong(position.repeats());
            out.writeInt(position.values().size());
            for (String value : position.values()) {
                writeText(value, out);
            }
        }
    }

    public static Split readFrom(DataInputStream in) throws IOException {
        Split split = new Split(in.readInt(), in.readLong(), in.readInt(), readText(in), null);
        if (!in.readBoolean()) {
            return split;
        }
        long repeats = in.readLong();
        List<String> values = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.add(readText(in));
        }
        return split.at(new SplitPosition(values, repeats));
    }

    // A key may be longer than writeUTF allows.
    private static void writeText(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("A stored split is cut short.");
        }
        return new String(bytes, UTF_8);
    }
}
