package org.apache.flink.connector.clickhouse.catalog;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.connector.clickhouse.internal.config.AllOptions;
import org.apache.flink.connector.clickhouse.options.CatalogOptions;
import org.apache.flink.connector.clickhouse.options.ClickHouseOptions;
import org.apache.flink.connector.clickhouse.options.SourceOptions;
import org.apache.flink.connector.clickhouse.table.ClickHouseTableFactory;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Makes the catalogs of {@code 'type' = 'clickhouse'}. */
@Internal
public final class ClickHouseCatalogFactory implements CatalogFactory {
    @Override
    public String factoryIdentifier() {
        return ClickHouseTableFactory.IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(ClickHouseOptions.URL);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        Set<ConfigOption<?>> options = new HashSet<>(new ClickHouseTableFactory().optionalOptions());
        options.removeAll(Set.of(ClickHouseOptions.TABLE, SourceOptions.QUERY));
        options.addAll(AllOptions.of(CatalogOptions.class));
        return options;
    }

    @Override
    public Catalog createCatalog(Context context) {
        Map<String, String> options = new HashMap<>(context.getOptions());
        options.keySet().removeAll(Set.of("type", FactoryUtil.PROPERTY_VERSION.key()));
        return new ClickHouseCatalog(
                context.getName(), options, FactoryUtil.createCatalogFactoryHelper(this, context)::validate);
    }
}
