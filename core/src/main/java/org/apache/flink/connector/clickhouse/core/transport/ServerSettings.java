package org.apache.flink.connector.clickhouse.core.transport;

import static java.util.Objects.requireNonNull;

import com.clickhouse.data.ClickHouseFormat;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.core.error.ConnectorException;
import org.apache.flink.connector.clickhouse.core.schema.Engine;
import org.apache.flink.connector.clickhouse.core.schema.Queries;
import org.apache.flink.connector.clickhouse.core.schema.Sql;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses an insert's settings: the user's, the payload's and the pinned ones, as far as one server takes them. */
public final class ServerSettings {
    public static final String TOKEN = "insert_deduplication_token";

    private static final Logger LOG = LoggerFactory.getLogger(ServerSettings.class);

    private static final Map<String, String> PINNED = Map.ofEntries(
            // An acknowledgement means that the rows are stored, in every view and shard.
            Map.entry("async_insert", "0"),
            Map.entry("wait_for_async_insert", "1"),
            Map.entry("distributed_foreground_insert", "1"),
            Map.entry("insert_distributed_sync", "1"),
            Map.entry("materialized_views_ignore_errors", "0"),
            Map.entry("input_format_allow_errors_num", "0"),
            Map.entry("input_format_allow_errors_ratio", "0"),
            Map.entry("input_format_connection_handling", "0"),
            Map.entry("send_progress_in_http_headers", "0"),
            // The token counts, in views too.
            Map.entry("insert_deduplicate", "1"),
            Map.entry("deduplicate_insert", "enable"),
            Map.entry("deduplicate_blocks_in_dependent_materialized_views", "1"),
            // One request forms one block, so that a retry is cut as the first attempt was and a parser error stores
            // nothing.
            Map.entry("use_strict_insert_block_limits", "0"),
            Map.entry("min_insert_block_size_rows", "2147483647"),
            Map.entry("min_insert_block_size_bytes", "0"));

    // The user may choose otherwise. Views keep the server's usual block size, which bounds their memory.
    private static final Map<String, String> PREFERRED = Map.of(
            "input_format_skip_unknown_fields", "0",
            "min_insert_block_size_rows_for_materialized_views", "1048449",
            "min_insert_block_size_bytes_for_materialized_views", "268402944");

    private final Map<String, Setting> known = new HashMap<>();
    private final Map<String, String> users;

    private ServerSettings(Map<String, String> users) {
        this.users = users;
    }

    static ServerSettings read(Queries server, Map<String, String> users) {
        ServerSettings settings = new ServerSettings(users);
        for (List<String> row :
                server.query("SELECT name, value, readonly, ifNull(min, ''), ifNull(max, '') FROM system.settings")) {
            settings.known.put(row.get(0), new Setting(row.get(1), row.get(2).equals("1"), row.get(3), row.get(4)));
        }
        settings.tryUsers(server);
        return settings;
    }

    /** An insert would fail on a bad value with a parser's code, and its rows would take the blame. */
    private void tryUsers(Queries server) {
        String assignments = users.entrySet().stream()
                .filter(setting -> known.containsKey(setting.getKey()) && !PINNED.containsKey(setting.getKey()))
                .map(setting -> Sql.identifier(setting.getKey()) + " = " + Sql.literal(setting.getValue()))
                .collect(Collectors.joining(", "));
        if (assignments.isEmpty()) {
            return;
        }
        try {
            server.query("SELECT 1 SETTINGS " + assignments);
        } catch (RequestException e) {
            if (e.kind() == RequestException.Kind.PASSING) {
                throw e;
            }
            throw new ConnectorException("ClickHouse refuses the server settings given. " + e.getMessage(), e);
        }
    }

    /** Refuses the user's own token, and warns of settings that the pinned ones overrule. Makes no network call. */
    public static void validate(Map<String, String> users) {
        if (users.containsKey(TOKEN)) {
            throw new IllegalArgumentException(
                    "Remove the setting " + TOKEN
                            + ": with one token for all batches, ClickHouse would keep only the first. The sink gives each batch its own.");
        }
        PINNED.forEach((name, value) -> {
            if (!users.getOrDefault(name, value).equals(value)) {
                LOG.warn(
                        "The sink inserts with {}={} and ignores the value given, which could lose or repeat rows.",
                        name,
                        value);
            }
        });
    }

    /** @param required a payload's settings, and the token */
    public Map<String, String> forInsert(Map<String, String> required) {
        Map<String, String> chosen = new TreeMap<>();
        addAllowed(PREFERRED, chosen);
        chosen.putAll(users);
        addAllowed(required, chosen);
        addAllowed(PINNED, chosen);
        return chosen;
    }

    private void addAllowed(Map<String, String> wanted, Map<String, String> chosen) {
        wanted.forEach((name, value) -> {
            if (allows(name, value)) {
                chosen.put(name, value);
            }
        });
    }

    /** Whether an insert can run with this value, because the server has it already or lets the user set it. */
    public boolean allows(String name, String value) {
        Setting setting = known.get(name);
        return setting != null && setting.allows(value);
    }

    /** Whether the server has this setting and holds the user to another value. */
    public boolean forbids(String name, String value) {
        return known.containsKey(name) && !allows(name, value);
    }

    public boolean isSetByUser(String name) {
        return users.containsKey(name);
    }

    /** Refuses a profile under which the server would acknowledge rows that it has not stored. */
    public void requireAcknowledgementsThatHold(Engine engine) {
        if (forbids("async_insert", "0")) {
            require("wait_for_async_insert");
        }
        if (engine.isDistributed()) {
            require("distributed_foreground_insert");
        }
        require("materialized_views_ignore_errors");
    }

    /** Refuses a profile under which the server would pass over rows of this format that it cannot parse. */
    public void requireNoSkippedRows(String format) {
        if (ClickHouseFormat.valueOf(format).isText()) {
            require("input_format_allow_errors_num");
            require("input_format_allow_errors_ratio");
        }
    }

    /** Refuses a profile under which a token would not count. */
    public void requireDeduplication() {
        List.of("async_insert", "deduplicate_insert", "deduplicate_blocks_in_dependent_materialized_views")
                .forEach(this::require);
        if (!allows(TOKEN, "any")) {
            throw new ConnectorException(
                    "Exactly-once needs the setting " + TOKEN + ", which this ClickHouse user may not change.");
        }
    }

    private void require(String name) {
        String value = requireNonNull(PINNED.get(name));
        if (forbids(name, value)) {
            throw new ConnectorException("This ClickHouse user may not set " + name + "=" + value
                    + ", without which rows could be lost or repeated. Allow it in the user's settings profile.");
        }
    }

    private static final class Setting {
        private final String value;
        private final boolean readOnly;
        private final String min;
        private final String max;

        Setting(String value, boolean readOnly, String min, String max) {
            this.value = value;
            this.readOnly = readOnly;
            this.min = min;
            this.max = max;
        }

        boolean allows(String wanted) {
            return wanted.equals(value) || (!readOnly && inOrder(min, wanted) && inOrder(wanted, max));
        }

        private static boolean inOrder(String low, String high) {
            return !low.matches("\\d+")
                    || !high.matches("\\d+")
                    || new BigInteger(low).compareTo(new BigInteger(high)) <= 0;
        }
    }
}
