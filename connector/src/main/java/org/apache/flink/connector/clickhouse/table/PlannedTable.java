package org.apache.flink.connector.clickhouse.table;

import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.clickhouse.core.error.ConnectorException;
import org.apache.flink.connector.clickhouse.core.error.MissingTableException;
import org.apache.flink.connector.clickhouse.core.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.schema.TableName;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.transport.Replicas;
import org.apache.flink.connector.clickhouse.core.transport.RetryPolicy;
import org.apache.flink.connector.clickhouse.internal.config.ConnectionConfig;
import org.apache.flink.connector.clickhouse.options.ClickHouseOptions;
import org.apache.flink.table.api.ValidationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the ClickHouse table from where the query is planned. */
final class PlannedTable {
    private static final Logger LOG = LoggerFactory.getLogger(PlannedTable.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private PlannedTable() {}

    /**
     * Empty if the server cannot be asked: the network, the password or a certificate may be the TaskManagers' alone.
     *
     * @param otherwise what follows from that, for the log
     */
    static <T> Optional<T> read(Configuration options, BiFunction<TableSchema, Replicas, T> inspect, String otherwise) {
        Configuration impatient = new Configuration(options);
        impatient.set(ClickHouseOptions.REQUEST_TIMEOUT, PATIENCE);
        ConnectionConfig connection = new ConnectionConfig(impatient);
        TableName name = connection.table();
        RetryPolicy retry = new RetryPolicy(PATIENCE, connection.endpoints().size());
        try (Replicas replicas = new Replicas(connection.endpoints(), 0, connection.settings(), retry)) {
            return Optional.of(inspect.apply(SchemaReader.read(replicas, name), replicas));
        } catch (MissingTableException e) {
            throw new ValidationException(e.getMessage());
        } catch (ConnectorException | IllegalArgumentException e) {
            LOG.warn("Cannot check {} while planning, so {}. {}", name, otherwise, e.getMessage());
            return Optional.empty();
        }
    }
}
