package org.apache.flink.connector.clickhouse.internal.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.clickhouse.options.ClickHouseOptions;
import org.apache.flink.connector.clickhouse.table.ClickHouseTableFactory;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** Adds the catalog's options, its credentials among them, to a table only once Flink has stopped showing it. */
@Internal
public final class CatalogTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    // A hint that could name a URL or a proxy could send the catalog's password there.
    private static final Pattern HINT = Pattern.compile("(sink|scan|lookup|clickhouse\\.server)\\..+");

    private final ClickHouseTableFactory tables = new ClickHouseTableFactory();
    private final Map<String, String> shared;

    public CatalogTableFactory(Map<String, String> shared) {
        this.shared = Map.copyOf(shared);
    }

    @Override
    public String factoryIdentifier() {
        return tables.factoryIdentifier();
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return tables.optionalOptions();
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return tables.createDynamicTableSource(connected(context));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return tables.createDynamicTableSink(connected(context));
    }

    private Context connected(Context context) {
        Map<String, String> options = new HashMap<>(shared);
        context.getCatalogTable().getOptions().forEach((key, value) -> {
            if (HINT.matcher(key).matches()) {
                options.put(key, value);
            } else if (!CreateTable.OPTIONS.contains(key)) {
                throw new ValidationException(
                        "A table of a ClickHouse catalog cannot set " + key
                                + ". Its hints may set the options that start with sink., scan., lookup. or clickhouse.server.");
            }
        });
        ObjectIdentifier identifier = context.getObjectIdentifier();
        ClickHouseOptions.DATABASE.fallbackKeys().forEach(fallback -> options.remove(fallback.getKey()));
        options.put(ClickHouseOptions.DATABASE.key(), identifier.getDatabaseName());
        options.put(ClickHouseOptions.TABLE.key(), identifier.getObjectName());
        ResolvedCatalogTable table = context.getCatalogTable().copy(options);
        return new Context() {
            @Override
            public ObjectIdentifier getObjectIdentifier() {
                return identifier;
            }

            @Override
            public ResolvedCatalogTable getCatalogTable() {
                return table;
            }

            @Override
            public ReadableConfig getConfiguration() {
                return context.getConfiguration();
            }

            @Override
            public ClassLoader getClassLoader() {
                return context.getClassLoader();
            }

            @Override
            public boolean isTemporary() {
                return context.isTemporary();
            }
        };
    }
}
