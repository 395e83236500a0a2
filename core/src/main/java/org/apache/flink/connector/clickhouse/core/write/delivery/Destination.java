package org.apache.flink.connector.clickhouse.core.write.delivery;

import com.google.common.base.Suppliers;
import java.time.Duration;
import java.util.Collection;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.flink.connector.clickhouse.core.server.schema.Queries;
import org.apache.flink.connector.clickhouse.core.server.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.core.server.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.server.transport.Connection;
import org.apache.flink.connector.clickhouse.core.server.transport.Replicas;
import org.apache.flink.connector.clickhouse.core.server.transport.ServerSettings;
import org.apache.flink.connector.clickhouse.core.write.batch.Payload;
import org.apache.flink.connector.clickhouse.core.write.search.BadRowSearch;
import org.apache.flink.connector.clickhouse.core.write.targets.TargetTables;
import org.apache.flink.connector.clickhouse.exception.SchemaException;

/** A table on the servers that take its inserts, with its latest known schema. Thread-safe. */
public final class Destination {
    /** The shard number of a table that is written through the sink's own URL. */
    public static final int NO_SHARD = 0;

    private final Replicas replicas;
    private final TableName name;
    private final int shard;
    private final BadRowSearch badRowSearch;
    final Supplier<Boolean> mayCallFormat = Suppliers.memoize(() -> ChangedValues.mayCallFormat(replicas()));
    private volatile TableSchema schema;
    private volatile boolean chosenByRecords;
    private volatile long readAtNanos = System.nanoTime();

    /**
     * Reads the schema.
     *
     * @param name the table as the user named it
     * @param schemaOf the table that takes the inserts: {@code name}, or a shard's local table
     */
    public Destination(Replicas replicas, TableName name, int shard, TableName schemaOf) {
        this(replicas, name, shard, SchemaReader.read(replicas, schemaOf));
    }

    /** @param known read at some earlier time, so that it is read again before the first insert */
    public Destination(Replicas replicas, TableSchema known) {
        this(replicas, known.name(), NO_SHARD, known);
        readAtNanos = System.nanoTime() - Duration.ofDays(1).toNanos();
    }

    private Destination(Replicas replicas, TableName name, int shard, TableSchema schema) {
        this.replicas = replicas;
        this.name = name;
        this.shard = shard;
        this.badRowSearch = new BadRowSearch(replicas);
        this.schema = schema;
        replicas.recentColumns().expect(schema);
        settings().requireAcknowledgementsThatHold(schema.engine());
        ReleaseChecks.requireViewsApart(settings(), replicas, schema);
    }

    public Destination(Replicas replicas, TableName name) {
        this(replicas, name, NO_SHARD, name);
    }

    private ServerSettings settings() {
        return replicas.call(Connection::serverSettings);
    }

    /** Refuses columns that this release of ClickHouse cannot take in a Native block. */
    public void requireNativeLayouts(Collection<String> written) {
        ReleaseChecks.requireNativeLayouts(settings().capabilities(), schema, written);
    }

    /** Reads the tables that an insert reaches, with their windows. */
    public TargetTables targets() {
        return TargetTables.behind(replicas, schema).withWindows();
    }

    BadRowSearch badRowSearch() {
        return badRowSearch;
    }

    public Replicas replicas() {
        return replicas;
    }

    /** The table as the user named it. With {@link #shard} it is enough to open this destination again. */
    public TableName name() {
        return name;
    }

    public int shard() {
        return shard;
    }

    /** Makes it an error of the rows, and not of the job, if the table is dropped. */
    public void markChosenByRecords() {
        chosenByRecords = true;
    }

    boolean isChosenByRecords() {
        return chosenByRecords;
    }

    /** The same object for as long as no column changes. */
    public TableSchema schema() {
        return schema;
    }

    /** The schema, read again through {@code server} if it is older than {@code maxAge}. */
    public TableSchema schemaNoOlderThan(Duration maxAge, Queries server) {
        long now = System.nanoTime();
        if (now - readAtNanos < maxAge.toNanos()) {
            return schema;
        }
        TableSchema read = schema;
        OptionalLong unchanged = maxAge.isZero()
                ? OptionalLong.empty()
                : replicas.recentColumns().unchangedAt(read, maxAge, server);
        if (unchanged.isEmpty()) {
            read = SchemaReader.refresh(server, read);
            schema = read;
        }
        // A view may have been added.
        ReleaseChecks.requireViewsApart(settings(), server, read);
        readAtNanos = unchanged.orElse(now);
        return read;
    }

    /**
     * The schema to fit a payload to. The known one may be older than the payload, as when a writer has added a column
     * since the committer last looked, so only one that was read just now may convert or refuse it.
     */
    TableSchema schemaFor(Payload payload, Duration maxAge, Queries server) {
        boolean mayBeKnown = !maxAge.isZero() && suits(payload, schema);
        return schemaNoOlderThan(mayBeKnown ? maxAge : Duration.ZERO, server);
    }

    private static boolean suits(Payload payload, TableSchema table) {
        try {
            return payload.fitTo(table) == payload;
        } catch (SchemaException e) {
            return false;
        }
    }
}
