package org.apache.flink.connector.clickhouse.core.column;

import com.google.common.base.Preconditions;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.connector.clickhouse.core.bytes.ByteBuf;

/**
 * The earlier values of a column, moved out of the buffer that takes new ones. That buffer then stays in the processor's
 * cache, where a store to each of a hundred large ones would wait for memory. The chunks are kept for the next batch.
 */
final class Spill {
    private static final int SMALLEST_CHUNK = 1 << 10;

    /** Below the size at which the collector gives an array whole regions. */
    private static final int LARGEST_CHUNK = 1 << 18;

    private final List<byte[]> chunks = new ArrayList<>();
    private long capacity;
    private int fullChunks;
    private int inLastChunk;
    private int values;

    int values() {
        return values;
    }

    /** Takes all of {@code recent}, which holds so many values. */
    void take(ByteBuf recent, int count) {
        int from = 0;
        while (from < recent.size()) {
            if (fullChunks == chunks.size()) {
                chunks.add(new byte[(int) Math.min(SMALLEST_CHUNK + capacity / 4, LARGEST_CHUNK)]);
                capacity += chunks.get(fullChunks).length;
            }
            byte[] chunk = chunks.get(fullChunks);
            int length = Math.min(recent.size() - from, chunk.length - inLastChunk);
            System.arraycopy(recent.array(), from, chunk, inLastChunk, length);
            from += length;
            inLastChunk += length;
            if (inLastChunk == chunk.length) {
                fullChunks++;
                inLastChunk = 0;
            }
        }
        values += count;
        recent.setSize(0);
    }

    /** Follows {@link ColumnWriter#truncate}, and returns how many of the recent values stay. */
    int truncate(int size) {
        if (size == 0) {
            fullChunks = 0;
            inLastChunk = 0;
            values = 0;
        }
        Preconditions.checkState(size >= values, "A spilled value cannot be taken back.");
        return size - values;
    }

    void writeTo(ByteBuf out) {
        chunks.subList(0, fullChunks).forEach(chunk -> out.put(chunk, 0, chunk.length));
        if (inLastChunk > 0) {
            out.put(chunks.get(fullChunks), 0, inLastChunk);
        }
    }
}
