package io.flinkhouse.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A running ClickHouse and a plain way to talk to it that shares no code with the connector. A statement that the
 * server rejects throws {@link StatementException}.
 */
public interface ClickHouseServer {

    /**
     * Returns the server named by {@code CLICKHOUSE_URL}, {@code CLICKHOUSE_USER} and {@code CLICKHOUSE_PASSWORD}, or
     * else an embedded one that starts on first use and ends with this JVM.
     */
    static ClickHouseServer shared() {
        return SharedServer.get();
    }

    /** Returns a handle on a server that is already running. */
    static ClickHouseServer at(String url, String username, String password) {
        return new ServerHandle(url, username, password, Map.of());
    }

    /** Returns the HTTP address with no trailing slash, such as {@code http://127.0.0.1:8123}. */
    String url();

    String username();

    String password();

    /** Returns the URL parameters that go with every statement. */
    default Map<String, String> parameters() {
        return Map.of();
    }

    /** Returns the same server with another current database. */
    default ClickHouseServer inDatabase(String database) {
        return withParameters(Map.of("database", database));
    }

    /** Returns the same server with more URL parameters, such as settings. */
    default ClickHouseServer withParameters(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(parameters());
        all.putAll(more);
        return new ServerHandle(url(), username(), password(), all);
    }

    default void execute(String sql) {
        queryBytes(sql);
    }

    /** Runs a statement such as {@code INSERT INTO t FORMAT Native} with the given bytes as its data. */
    default void execute(String sql, byte[] data) {
        HttpStatements.post(this, Map.of("query", sql), data);
    }

    /** Returns the reply untouched, for a query that names a binary {@code FORMAT}. */
    default byte[] queryBytes(String sql) {
        return HttpStatements.post(this, Map.of(), sql.getBytes(UTF_8));
    }

    /** Returns the result as tab-separated text, unless the query names a format, without the last line end. */
    default String query(String sql) {
        String text = new String(queryBytes(sql), UTF_8);
        return text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
    }

    default long queryLong(String sql) {
        return Long.parseLong(query(sql));
    }

    /** Returns one line of tab-separated text for each row. */
    default List<String> rows(String sql) {
        return new String(queryBytes(sql), UTF_8).lines().collect(Collectors.toList());
    }
}
