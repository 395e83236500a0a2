package org.apache.flink.connector.clickhouse.table;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.clickhouse.core.error.SchemaException;
import org.apache.flink.connector.clickhouse.core.read.Condition;
import org.apache.flink.connector.clickhouse.core.read.ReadColumns;
import org.apache.flink.connector.clickhouse.core.read.Scan;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.internal.columnar.RowDataFormat;
import org.apache.flink.connector.clickhouse.internal.lookup.BatchedLookup;
import org.apache.flink.connector.clickhouse.internal.pushdown.Filters;
import org.apache.flink.connector.clickhouse.internal.pushdown.ShiftedInstants;
import org.apache.flink.connector.clickhouse.internal.pushdown.TrimmedLists;
import org.apache.flink.connector.clickhouse.internal.source.ScanSource;
import org.apache.flink.connector.clickhouse.internal.source.ScanSpec;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column.MetadataColumn;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** What SELECT and lookup joins read. A metadata field reads the column of its key, and is left out of inserts. */
final class ClickHouseTableSource
        implements ScanTableSource,
                LookupTableSource,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown,
                SupportsReadingMetadata {
    // Leaves room for the rest of a query below the server's usual limits.
    private static final int MAX_FILTER_CHARS = 32_000;

    private final TableOptions options;
    private final ResolvedSchema schema;
    private final ReadableConfig session;
    private final Supplier<Optional<TableSchema>> table;

    private RowType produced;
    private List<Condition> filters = List.of();
    private long limit = Scan.NO_LIMIT;

    ClickHouseTableSource(TableOptions options, ResolvedSchema schema, ReadableConfig session) {
        this(
                options,
                schema,
                session,
                Suppliers.memoize(
                        () -> PlannedTable.read(options.get(), (table, server) -> table, "no filter is pushed down")));
    }

    private ClickHouseTableSource(
            TableOptions options,
            ResolvedSchema schema,
            ReadableConfig session,
            Supplier<Optional<TableSchema>> table) {
        this.options = options;
        this.schema = schema;
        this.session = session;
        this.table = table;
        produced = (RowType) schema.toPhysicalRowDataType().getLogicalType();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return SourceProvider.of(new ScanSource<>(scan()));
    }

    private ScanSpec<RowData> scan() {
        RowDataFormat format = new RowDataFormat(read());
        check(format::bind);
        return new ScanSpec<>(options.get(), format, filters, limit);
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
        if (Stream.of(context.getKeys()).anyMatch(path -> path.length > 1)) {
            throw new ValidationException("A lookup key must be a whole column, not a field of one.");
        }
        int[] keys = Stream.of(context.getKeys()).mapToInt(path -> path[0]).toArray();
        BatchedLookup lookup = new BatchedLookup(options.get(), read(), keys, filters);
        check(lookup::keyColumns);
        return LookupProviders.of(options.get(), lookup, scan());
    }

    private void check(Consumer<TableSchema> fits) {
        try {
            table.get().ifPresent(fits);
        } catch (SchemaException e) {
            throw new ValidationException(e.getMessage());
        }
    }

    /** The produced fields under the names of their columns. */
    private RowType read() {
        return new RowType(produced.getFields().stream()
                .map(field -> new RowType.RowField(columnName(field.getName()), field.getType()))
                .collect(Collectors.toList()));
    }

    private String columnName(String field) {
        return schema.getColumn(field)
                .filter(MetadataColumn.class::isInstance)
                .flatMap(column -> ((MetadataColumn) column).getMetadataKey())
                .orElse(field);
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        Map<String, DataType> keys = new LinkedHashMap<>();
        schema.getColumns().stream()
                .filter(MetadataColumn.class::isInstance)
                .forEach(column -> keys.put(columnName(column.getName()), column.getDataType()));
        return keys;
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType type) {
        produced = (RowType) type.getLogicalType();
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] fields, DataType type) {
        produced = (RowType) type.getLogicalType();
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> offered) {
        TrimmedLists.refuse(offered);
        List<ResolvedExpression> accepted = new ArrayList<>();
        List<ResolvedExpression> remaining = new ArrayList<>();
        List<Condition> pushed = new ArrayList<>(filters);
        Optional<Filters> translator = table.get().map(this::translator);
        int room = MAX_FILTER_CHARS;
        for (ResolvedExpression given : offered) {
            TrimmedLists.refuse(offered);
            ResolvedExpression filter = ShiftedInstants.restore(given, session);
            Condition condition =
                    translator.flatMap(known -> known.translate(filter)).orElse(null);
            if (condition != null && condition.sql().length() <= room && !TrimmedLists.looksTrimmedAlone(filter)) {
                room -= condition.sql().length();
                pushed.add(condition);
                accepted.add(filter);
            } else {
                remaining.add(filter);
            }
        }
        filters = pushed;
        return Result.of(accepted, remaining);
    }

    private Filters translator(TableSchema known) {
        // A field that only a pushed filter reads must fit its column too.
        check(new RowDataFormat(read())::bind);
        ReadColumns columns = new ReadColumns(known);

        return new Filters(field -> columns.find(columnName(field)), known.serverZone());
    }

    @Override
    public void applyLimit(long rows) {
        limit = rows;
    }

    @Override
    public DynamicTableSource copy() {
        ClickHouseTableSource copy = new ClickHouseTableSource(options, schema, session, table);
        copy.produced = produced;
        copy.filters = filters;
        copy.limit = limit;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "ClickHouse";
    }
}
