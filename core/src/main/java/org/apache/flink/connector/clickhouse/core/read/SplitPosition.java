package org.apache.flink.connector.clickhouse.core.read;

import java.util.List;

/** How far a split has been read, in values, which merges do not change. */
public final class SplitPosition {
    private final List<String> values;
    private final long repeats;

    /**
     * @param values the last row's keys as literals, and after them its hash if the rows come in the order of that too
     * @param repeats how many rows with these values, which are then identical, have been read; 0 for all of them
     */
    SplitPosition(List<String> values, long repeats) {
        this.values = List.copyOf(values);
        this.repeats = repeats;
    }

    List<String> values() {
        return values;
    }

    long repeats() {
        return repeats;
    }
}
