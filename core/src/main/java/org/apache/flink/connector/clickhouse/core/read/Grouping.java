package org.apache.flink.connector.clickhouse.core.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A GROUP BY that the server runs. Its result has the keys, then the aggregates, and no row for an empty input. */
public final class Grouping implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<String> keys;
    private final List<String> aggregates;

    /** Both are lists of SQL expressions. */
    public Grouping(List<String> keys, List<String> aggregates) {
        this.keys = List.copyOf(keys);
        this.aggregates = List.copyOf(aggregates);
    }

    /** The name of a column of the result. An alias would hide a table's column of the same name. */
    public static String nameAt(int position) {
        return "_grouped_" + position;
    }

    List<String> keyNames() {
        return IntStream.range(0, keys.size()).mapToObj(Grouping::nameAt).collect(Collectors.toList());
    }

    String sql(String fromWhere) {
        List<String> list = new ArrayList<>();
        Stream.concat(keys.stream(), aggregates.stream())
                .forEach(expression -> list.add(expression + " AS " + nameAt(list.size())));
        // With no key and no row, min would answer with its type's zero.
        return "(SELECT " + String.join(", ", list) + fromWhere
                + (keys.isEmpty() ? " HAVING count() > 0" : " GROUP BY " + String.join(", ", keys)) + ")";
    }
}
