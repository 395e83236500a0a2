package org.apache.flink.connector.clickhouse.core.server.schema;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.core.error.Excerpt;
import org.apache.flink.connector.clickhouse.core.sql.Sql;
import org.apache.flink.connector.clickhouse.core.sql.SqlText;
import org.apache.flink.connector.clickhouse.core.sql.SqlTokens;
import org.apache.flink.connector.clickhouse.core.type.Column;
import org.apache.flink.connector.clickhouse.core.type.ColumnType;
import org.apache.flink.connector.clickhouse.exception.MissingTableException;

/** Reads a table's description. Any grant on the table, INSERT included, is enough. */
public final class SchemaReader {
    private static final String COLUMN = "name, type, default_kind, default_expression, comment";

    private SchemaReader() {}

    public static TableSchema read(Queries server, TableName table) {
        return describe(server, table, columnRows(server, table));
    }

    /** Reads tables of one database in two queries, and leaves out those that have no columns to show. */
    public static Map<TableName, TableSchema> readAll(Queries server, List<TableName> tables) {
        SharedAnswers answers = new SharedAnswers(server, tables);
        Map<TableName, TableSchema> schemas = new HashMap<>();
        for (TableName table : tables) {
            List<List<String>> columns = columnRows(answers.of(table), table);
            if (!columns.isEmpty()) {
                schemas.put(table, describe(answers.of(table), table, columns));
            }
        }
        return schemas;
    }

    public static Set<String> tablesOf(Queries server, String database) {
        return server.query("SELECT name FROM system.tables WHERE database = " + Sql.literal(database)).stream()
                .map(row -> row.get(0))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Returns {@code known} itself if no column has changed. */
    public static TableSchema refresh(Queries server, TableSchema known) {
        List<List<String>> rows = columnRows(server, known.name());
        return columns(rows).equals(known.columns()) ? known : describe(server, known.name(), rows);
    }

    /** The columns of those of the tables that exist, by table. */
    static Map<String, List<Column>> columnsOf(Queries server, String database, List<String> tables) {
        List<List<String>> rows = server.query("SELECT " + COLUMN + ", table FROM " + server.systemTable("columns")
                + " WHERE database = " + Sql.literal(database) + " AND table IN ("
                + tables.stream().map(Sql::literal).collect(Collectors.joining(", ")) + ") ORDER BY position");
        return rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.get(5), Collectors.collectingAndThen(Collectors.toList(), SchemaReader::columns)));
    }

    private static List<List<String>> columnRows(Queries server, TableName table) {
        return server.query("SELECT " + COLUMN + ", is_in_sorting_key, is_in_partition_key"
                + " FROM " + server.systemTable("columns") + " WHERE " + table.filter("table")
                + " ORDER BY position");
    }

    private static TableSchema describe(Queries server, TableName table, List<List<String>> columnRows) {
        List<List<String>> tables =
                server.query("SELECT engine, engine_full, sorting_key, partition_key, timezone() FROM "
                        + server.systemTable("tables") + " WHERE " + table.filter("name"));
        if (columnRows.isEmpty() && !tables.isEmpty() && tables.get(0).get(0).equals("View")) {
            throw new MissingTableException(
                    "The view " + table + " takes parameters, so it has no columns until they are"
                            + " given. Read it with the option scan.query: SELECT * FROM " + table + "(name = value).");
        }
        if (tables.isEmpty() || columnRows.isEmpty()) {
            requireDatabase(server, table.database());
            throw missingTable(table);
        }
        List<String> row = tables.get(0);
        Engine engine = new Engine(
                row.get(0), row.get(1), row.get(2), row.get(3), flagged(columnRows, 5), flagged(columnRows, 6));
        return new TableSchema(table, columns(columnRows), ColumnType.zoneNamed(row.get(4)), engine);
    }

    private static List<Column> columns(List<List<String>> rows) {
        return rows.stream()
                .map(row -> new Column(
                        row.get(0),
                        row.get(1),
                        row.get(2).isEmpty() ? Column.DefaultKind.NONE : Column.DefaultKind.valueOf(row.get(2)),
                        row.get(3),
                        row.get(4)))
                .collect(Collectors.toList());
    }

    private static Set<String> flagged(List<List<String>> rows, int flag) {
        return rows.stream()
                .filter(row -> row.get(flag).equals("1"))
                .map(row -> row.get(0))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The expressions of the table's CHECK constraints, as the server prints them. */
    public static Set<String> checks(Queries server, TableName table) {
        Set<String> checks = new LinkedHashSet<>();
        for (List<String> row : definition(server, table)) {
            for (String element : elements(row.get(0))) {
                SqlTokens tokens = new SqlTokens(element);
                if (tokens.has(0, "CONSTRAINT") && tokens.has(2, "CHECK")) {
                    checks.add(String.join(", ", SqlText.keyItems(tokens.textFrom(3))));
                }
            }
        }
        return checks;
    }

    /** One row of the table's CREATE statement and its comment; none if it is missing. */
    public static List<List<String>> definition(Queries server, TableName table) {
        return server.query("SELECT create_table_query, comment FROM " + server.systemTable("tables") + " WHERE "
                + table.filter("name"));
    }

    /** The columns, indexes and constraints in a table's CREATE statement. */
    public static List<String> elements(String createQuery) {
        SqlTokens tokens = new SqlTokens(createQuery);
        return tokens.arguments(tokens.find(0, "("));
    }

    public static void requireDatabase(Queries server, String database) {
        if (server.query("SELECT 1 FROM " + server.systemTable("databases") + " WHERE name = " + Sql.literal(database))
                .isEmpty()) {
            throw missing("database " + database);
        }
    }

    public static MissingTableException missingTable(TableName table) {
        return missing("table " + table.database() + "." + Excerpt.of(table.table()));
    }

    private static MissingTableException missing(String what) {
        return new MissingTableException(
                "The " + what + " does not exist in ClickHouse, or this user has no grant on it.");
    }
}
