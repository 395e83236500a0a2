package org.apache.flink.connector.clickhouse.internal.config;

import static org.apache.flink.connector.clickhouse.internal.config.ConnectionConfig.requirePositive;

import java.time.Duration;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.clickhouse.core.read.ReadSession;
import org.apache.flink.connector.clickhouse.core.read.ReadableTable;
import org.apache.flink.connector.clickhouse.core.transport.RetryPolicy;
import org.apache.flink.connector.clickhouse.options.ClickHouseOptions;
import org.apache.flink.connector.clickhouse.options.SourceOptions;

/** Reads {@link SourceOptions}. Nothing here calls the network. */
@Internal
public final class SourceConfig {
    private final ReadableConfig options;
    private final ConnectionConfig connection;

    /** @throws IllegalArgumentException if an option is missing or wrong */
    public SourceConfig(ReadableConfig options) {
        this.options = options;
        connection = new ConnectionConfig(options);
        connection.table();
        requirePositive(SourceOptions.SPLIT_ROWS, options.get(SourceOptions.SPLIT_ROWS));
        requirePositive(
                SourceOptions.IDLE_TIMEOUT,
                options.get(SourceOptions.IDLE_TIMEOUT).toMillis());
        requirePositive(SourceOptions.LOOKUP_MAX_KEYS, options.get(SourceOptions.LOOKUP_MAX_KEYS));
        requirePositive(SourceOptions.LOOKUP_MAX_IN_FLIGHT, options.get(SourceOptions.LOOKUP_MAX_IN_FLIGHT));
    }

    /** @param preferred any number; different ones spread over the replicas */
    public ReadSession connectForScan(int preferred) {
        return connect(preferred, Integer.MAX_VALUE, options.get(SourceOptions.IDLE_TIMEOUT));
    }

    public ReadSession connectForLookups(int preferred, int maxRetries) {
        return connect(preferred, maxRetries, options.get(ClickHouseOptions.REQUEST_TIMEOUT));
    }

    private ReadSession connect(int preferred, int maxRetries, Duration longestSilence) {
        RetryPolicy retry = new RetryPolicy(options.get(SourceOptions.RETRY_TIMEOUT), maxRetries);
        return new ReadSession(connection.endpoints(), preferred, connection.settings(), retry, longestSilence);
    }

    public ReadableTable readTable(ReadSession session) {
        return new ReadableTable(session.replicas(), connection.table(), options.get(SourceOptions.FINAL));
    }
}
