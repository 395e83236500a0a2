package org.apache.flink.connector.clickhouse.core.server.schema;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.core.sql.Sql;

/**
 * Answers the questions of {@link SchemaReader} for some tables of one database. The first table to ask one asks it for
 * all, which costs the server hardly more, and the answers are kept. Thread-safe.
 */
public final class SharedAnswers {
    private static final String SELECT = "SELECT ";

    private final Queries server;
    private final String names;
    private final Map<String, Map<String, List<List<String>>>> answers = new ConcurrentHashMap<>();

    public SharedAnswers(Queries server, Collection<TableName> tables) {
        this.server = server;
        names = tables.stream().map(table -> Sql.literal(table.table())).collect(Collectors.joining(", "));
    }

    /** A query that picks the rows of this table from a system table is shared. It must not aggregate them. */
    public Queries of(TableName table) {
        return sql -> {
            for (String column : List.of("name", "table")) {
                String filter = table.filter(column);
                if (sql.startsWith(SELECT) && sql.contains(filter)) {
                    String ofAll =
                            "database = " + Sql.literal(table.database()) + " AND " + column + " IN (" + names + ")";
                    String shared = SELECT + column + ", "
                            + sql.substring(SELECT.length()).replace(filter, ofAll);
                    return answers.computeIfAbsent(shared, this::rowsByTable).getOrDefault(table.table(), List.of());
                }
            }
            return server.query(sql);
        };
    }

    private Map<String, List<List<String>>> rowsByTable(String sql) {
        return server.query(sql).stream()
                .collect(Collectors.groupingBy(
                        row -> row.get(0), Collectors.mapping(row -> row.subList(1, row.size()), Collectors.toList())));
    }
}
