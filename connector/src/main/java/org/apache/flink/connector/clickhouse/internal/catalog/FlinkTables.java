package org.apache.flink.connector.clickhouse.internal.catalog;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.clickhouse.core.schema.Column;
import org.apache.flink.connector.clickhouse.core.schema.Engine;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.type.StoredAs;
import org.apache.flink.connector.clickhouse.core.type.TypeKind;
import org.apache.flink.connector.clickhouse.internal.adapter.CatalogTables;
import org.apache.flink.connector.clickhouse.internal.columnar.ReadTypes;
import org.apache.flink.connector.clickhouse.table.ClickHouseTableFactory;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.types.DataType;

/** Shows a ClickHouse table as a Flink table. */
@Internal
public final class FlinkTables {
    private FlinkTables() {}

    /** Leaves out the columns that Flink has no type for, those that cannot be read, and the sink's own. */
    public static CatalogTable of(TableSchema table, String comment) {
        Map<Column, DataType> shown = new LinkedHashMap<>();
        for (Column column : table.columns()) {
            if (column.defaultKind() != Column.DefaultKind.EPHEMERAL
                    && !CreateTable.isAdded(column)
                    && !column.name().isBlank()) {
                typeOf(column).ifPresent(type -> shown.put(column, type));
            }
        }
        List<String> key = primaryKey(table, shown.keySet());
        Schema.Builder schema = Schema.newBuilder();
        shown.forEach((column, type) -> {
            DataType declared = key.contains(column.name()) || !takesNull(column) ? type.notNull() : type;
            if (column.isWritable()) {
                schema.column(column.name(), declared);
            } else {
                schema.columnByMetadata(column.name(), declared, true);
            }
            if (!column.comment().isEmpty()) {
                schema.withComment(column.comment());
            }
        });
        if (!key.isEmpty()) {
            schema.primaryKey(key);
        }
        return CatalogTables.of(schema.build(), comment.isEmpty() ? null : comment, options(table.engine()));
    }

    private static Optional<DataType> typeOf(Column column) {
        try {
            return ReadTypes.of(column.type());
        } catch (IllegalArgumentException nestedTooDeeply) {
            return Optional.empty();
        }
    }

    /** For a NULL the sink writes the column's DEFAULT, or an empty array or map. */
    private static boolean takesNull(Column column) {
        return column.type().isNullable()
                || column.defaultKind() == Column.DefaultKind.DEFAULT
                || EnumSet.of(
                                TypeKind.ARRAY,
                                TypeKind.MAP,
                                TypeKind.NESTED,
                                TypeKind.VARIANT,
                                TypeKind.DYNAMIC,
                                TypeKind.GEOMETRY)
                        .contains(StoredAs.unwrapped(column.type()).kind());
    }

    /** The sorting key, where FINAL makes it unique and it consists of plain columns that are never NULL. */
    private static List<String> primaryKey(TableSchema table, Set<Column> shown) {
        if (!table.engine().family().equals(CreateTable.REPLACING)) {
            return List.of();
        }
        List<String> key = CreateTable.items(table.engine().sortingKey());
        boolean plain = key.stream()
                .map(table::column)
                .allMatch(column -> column != null
                        && shown.contains(column)
                        && column.isWritable()
                        && !column.type().isNullable());
        return plain ? key : List.of();
    }

    private static Map<String, String> options(Engine engine) {
        Map<String, String> options = new LinkedHashMap<>(Map.of("connector", ClickHouseTableFactory.IDENTIFIER));
        // The arguments of other engines can name hosts and users.
        if (engine.isMergeTree()) {
            options.put(
                    CreateTable.ENGINE,
                    engine.name()
                            + (engine.arguments().isEmpty() ? "" : "(" + String.join(", ", engine.arguments()) + ")"));
            options.put(CreateTable.ORDER_BY, engine.sortingKey());
            options.put(CreateTable.PARTITION_BY, engine.partitionKey());
        }
        options.values().removeIf(String::isEmpty);
        return options;
    }
}
