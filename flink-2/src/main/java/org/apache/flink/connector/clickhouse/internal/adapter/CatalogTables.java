package org.apache.flink.connector.clickhouse.internal.adapter;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/** Makes a catalog's table on Flink 2. */
@Internal
public final class CatalogTables {
    private CatalogTables() {}

    public static CatalogTable of(
            Schema schema, @Nullable String comment, List<String> partitionKeys, Map<String, String> options) {
        return CatalogTable.newBuilder()
                .schema(schema)
                .comment(comment)
                .partitionKeys(partitionKeys)
                .options(options)
                .build();
    }
}
