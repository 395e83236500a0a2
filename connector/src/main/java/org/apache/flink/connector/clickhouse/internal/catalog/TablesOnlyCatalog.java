package org.apache.flink.connector.clickhouse.internal.catalog;

import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.AbstractCatalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.expressions.Expression;

/** The answers of a catalog that has no functions and no statistics. */
@Internal
public abstract class TablesOnlyCatalog extends AbstractCatalog {

    // Flink 2.0 casts every catalog to this base class.
    protected TablesOnlyCatalog(String name, String defaultDatabase) {
        super(name, defaultDatabase);
    }

    protected static CatalogException cannotKeep(String what) {
        return new CatalogException("A ClickHouse catalog cannot keep " + what + ".");
    }

    @Override
    public void alterDatabase(String database, CatalogDatabase changed, boolean ignore) {
        throw new CatalogException("Run ALTER in ClickHouse itself. The catalog shows the change at once.");
    }

    /** SQL does not come here: it says what has changed. */
    @Override
    public void alterTable(ObjectPath path, CatalogBaseTable changed, boolean ignore) {
        throw new CatalogException("Use ALTER TABLE, or pass the list of changes.");
    }

    @Override
    public List<CatalogPartitionSpec> listPartitionsByFilter(ObjectPath path, List<Expression> filters) {
        // Flink's own signal to list them all and filter them itself.
        throw new UnsupportedOperationException();
    }

    @Override
    public CatalogPartition getPartition(ObjectPath path, CatalogPartitionSpec spec) {
        throw cannotKeep("properties of a partition");
    }

    @Override
    public void createPartition(
            ObjectPath path, CatalogPartitionSpec spec, CatalogPartition partition, boolean ignore) {
        throw cannotKeep("a partition with no rows");
    }

    @Override
    public void alterPartition(ObjectPath path, CatalogPartitionSpec spec, CatalogPartition partition, boolean ignore) {
        throw cannotKeep("properties of a partition");
    }

    @Override
    public List<String> listFunctions(String database) {
        return List.of();
    }

    @Override
    public CatalogFunction getFunction(ObjectPath path) throws FunctionNotExistException {
        throw new FunctionNotExistException(getName(), path);
    }

    @Override
    public boolean functionExists(ObjectPath path) {
        return false;
    }

    @Override
    public void createFunction(ObjectPath path, CatalogFunction function, boolean ignore) {
        throw cannotKeep("functions");
    }

    @Override
    public void alterFunction(ObjectPath path, CatalogFunction function, boolean ignore) {
        throw cannotKeep("functions");
    }

    @Override
    public void dropFunction(ObjectPath path, boolean ignore) throws FunctionNotExistException {
        if (!ignore) {
            throw new FunctionNotExistException(getName(), path);
        }
    }

    @Override
    public CatalogTableStatistics getTableStatistics(ObjectPath path) {
        return CatalogTableStatistics.UNKNOWN;
    }

    @Override
    public CatalogColumnStatistics getTableColumnStatistics(ObjectPath path) {
        return CatalogColumnStatistics.UNKNOWN;
    }

    @Override
    public CatalogTableStatistics getPartitionStatistics(ObjectPath path, CatalogPartitionSpec spec) {
        return CatalogTableStatistics.UNKNOWN;
    }

    @Override
    public CatalogColumnStatistics getPartitionColumnStatistics(ObjectPath path, CatalogPartitionSpec spec) {
        return CatalogColumnStatistics.UNKNOWN;
    }

    @Override
    public void alterTableStatistics(ObjectPath path, CatalogTableStatistics statistics, boolean ignore) {
        throw cannotKeep("statistics");
    }

    @Override
    public void alterTableColumnStatistics(ObjectPath path, CatalogColumnStatistics statistics, boolean ignore) {
        throw cannotKeep("statistics");
    }

    @Override
    public void alterPartitionStatistics(
            ObjectPath path, CatalogPartitionSpec spec, CatalogTableStatistics statistics, boolean ignore) {
        throw cannotKeep("statistics");
    }

    @Override
    public void alterPartitionColumnStatistics(
            ObjectPath path, CatalogPartitionSpec spec, CatalogColumnStatistics statistics, boolean ignore) {
        throw cannotKeep("statistics");
    }
}
