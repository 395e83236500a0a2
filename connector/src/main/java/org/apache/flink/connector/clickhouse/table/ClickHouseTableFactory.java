package org.apache.flink.connector.clickhouse.table;

import java.util.HashSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.connector.clickhouse.internal.config.AllOptions;
import org.apache.flink.connector.clickhouse.options.ClickHouseOptions;
import org.apache.flink.connector.clickhouse.options.SinkOptions;
import org.apache.flink.connector.clickhouse.options.SourceOptions;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.jspecify.annotations.Nullable;

/** Makes the tables of {@code 'connector' = 'clickhouse'}. */
@Internal
public final class ClickHouseTableFactory implements DynamicTableSinkFactory, DynamicTableSourceFactory {
    public static final String IDENTIFIER = "clickhouse";

    @Override
    public String factoryIdentifier() {
        return IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(ClickHouseOptions.URL);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        Set<ConfigOption<?>> options = AllOptions.all();
        options.addAll(LookupProviders.OPTIONS);
        options.removeAll(requiredOptions());
        return options;
    }

    /** What a compiled plan takes from the catalog as it is now: how to connect, and how to settle a staged batch. */
    @Override
    public Set<ConfigOption<?>> forwardOptions() {
        Set<ConfigOption<?>> options = new HashSet<>(AllOptions.of(ClickHouseOptions.class));
        options.removeAll(Set.of(ClickHouseOptions.DATABASE, ClickHouseOptions.TABLE));
        options.addAll(Set.of(
                SinkOptions.RESEND_BATCHES,
                SinkOptions.SKIP_BATCHES,
                SinkOptions.ACCEPT_REPLAY,
                SinkOptions.STAGING_PATH));
        return options;
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        // Unchecked as yet: an exception from here would show the options.
        String withDecimals = context.getCatalogTable().getOptions().get(SourceOptions.DECIMAL_AGGREGATES.key());
        return ClickHouseTableSource.of(
                new TableOptions(this, context),
                context.getCatalogTable().getResolvedSchema(),
                context.getConfiguration(),
                Boolean.parseBoolean(withDecimals));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return createDynamicTableSink(context, null);
    }

    /** @param creation null unless the table is a catalog's */
    public DynamicTableSink createDynamicTableSink(Context context, @Nullable TableCreation creation) {
        return LaterAbilities.addTo(new ModifiableTableSink(new TableOptions(this, context), context, creation));
    }
}
