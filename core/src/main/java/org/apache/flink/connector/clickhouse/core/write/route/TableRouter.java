package org.apache.flink.connector.clickhouse.core.write.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.connector.clickhouse.core.error.Excerpt;
import org.apache.flink.connector.clickhouse.core.server.schema.Queries;
import org.apache.flink.connector.clickhouse.core.server.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.exception.MissingTableException;
import org.apache.flink.connector.clickhouse.exception.SchemaException;
import org.jspecify.annotations.Nullable;

/** Sends each record to the table that a function names, opening tables on first use and releasing idle ones. */
public final class TableRouter<T> implements Router<T> {
    // Far more than ClickHouse's file names allow.
    private static final int LONGEST_NAME = 1024;
    private static final int REMEMBERED_REFUSALS = 1000;
    private static final int REFUSAL_SECONDS = 5;
    /** With this many recent refusals, new names are looked up in a list and not on the server. */
    private static final int FLOOD = 50;

    private final TableBuffers<T> buffers;
    private final String database;
    private final Naming<T> naming;
    private final TableOpener<T> opener;
    private final Map<String, Router<T>> open = new HashMap<>();
    private final Cache<String, UnroutableException> refused = CacheBuilder.newBuilder()
            .maximumSize(REMEMBERED_REFUSALS)
            .expireAfterWrite(REFUSAL_SECONDS, TimeUnit.SECONDS)
            .concurrencyLevel(1)
            .build();
    private final Supplier<Set<String>> existing;

    /** Names a record's table. */
    public interface Naming<T> extends Serializable {
        @Nullable
        String tableOf(T record) throws Exception;
    }

    /** @throws MissingTableException if the database is not there */
    public TableRouter(
            TableBuffers<T> buffers, String database, Naming<T> naming, Function<TableName, Router<T>> opener) {
        this.buffers = buffers;
        this.database = database;
        this.naming = naming;
        this.opener = new TableOpener<>(buffers, opener);
        Queries server = buffers.servers().replicas();
        SchemaReader.requireDatabase(server, database);
        existing =
                Suppliers.memoizeWithExpiration(() -> SchemaReader.tablesOf(server, database), Duration.ofSeconds(1));
    }

    @Override
    public TableBuffer<T> bufferOf(T record) {
        String name;
        try {
            name = naming.tableOf(record);
        } catch (UnroutableException e) {
            throw e;
        } catch (Exception e) {
            throw unroutable("", "the function that picks its table threw " + Excerpt.of(e.toString()), e);
        }
        if (name == null) {
            throw unroutable("", "the name of its table is null", null);
        }
        Router<T> table = open.get(name);
        return (table == null ? open(name, record) : table).bufferOf(record);
    }

    private Router<T> open(String name, T record) {
        if (name.isEmpty()
                || name.length() > LONGEST_NAME
                || !UTF_8.newEncoder().canEncode(name)) {
            throw unroutable(name, "\"" + Excerpt.of(name) + "\" cannot be the name of a table", null);
        }
        UnroutableException refusal = refused.getIfPresent(name);
        if (refusal != null) {
            throw refusal;
        }
        TableName table = new TableName(database, name);
        try {
            refused.cleanUp();
            if (refused.size() >= FLOOD
                    && !opener.createsTables()
                    && !existing.get().contains(name)) {
                throw SchemaReader.missingTable(table);
            }
            Router<T> router = opener.open(table, record);
            buffers.of(table).forEach(TableBuffer::markChosenByRecords);
            open.put(name, router);
            return router;
        } catch (MissingTableException | SchemaException e) {
            refusal = new UnroutableException(table, String.valueOf(e.getMessage()), null);
            refused.put(name, refusal);
            throw refusal;
        }
    }

    private UnroutableException unroutable(String name, String reason, @Nullable Exception cause) {
        return new UnroutableException(
                new TableName(database, Excerpt.of(name)),
                "Cannot write a record to the database " + database + ": " + reason + ".",
                cause);
    }

    @Override
    public void releaseIdle(long epochMillis) {
        buffers.releaseIdle(epochMillis).forEach(table -> open.remove(table.table()));
    }
}
