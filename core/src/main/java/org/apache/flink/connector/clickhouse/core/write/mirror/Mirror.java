package org.apache.flink.connector.clickhouse.core.write.mirror;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.connector.clickhouse.core.error.Excerpt;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.core.server.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.server.transport.Replicas;
import org.apache.flink.connector.clickhouse.core.write.alter.TableChange;
import org.apache.flink.connector.clickhouse.core.write.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.write.batch.EncoderFactory;
import org.apache.flink.connector.clickhouse.core.write.batch.EncoderSettings;
import org.apache.flink.connector.clickhouse.core.write.changelog.VersionClock;
import org.apache.flink.connector.clickhouse.core.write.ddl.Cluster;
import org.apache.flink.connector.clickhouse.exception.MissingTableException;
import org.apache.flink.connector.clickhouse.exception.SchemaException;
import org.apache.flink.connector.clickhouse.record.ChangeKind;
import org.jspecify.annotations.Nullable;

/** One writer's share of a mirror. A reader tells it what the source did, and it makes rows and table changes of that. */
public final class Mirror implements EncoderFactory<MirrorRow>, AutoCloseable {
    private static final long serialVersionUID = 1L;

    final MirrorRules rules;
    final transient Replicas server;
    final transient VersionClock clock;
    final boolean keepsPositions;

    private final transient Output output;
    private final transient Backlog backlog;
    private final transient Map<SourceName, Optional<MirroredTable>> bySource = new HashMap<>();
    private final transient Map<TableName, MirroredTable> byName = new HashMap<>();

    /** The writer. */
    public interface Output {
        void write(MirrorRow row) throws InterruptedException;

        /** Returns once all that was written is stored, or staged. */
        void flush() throws InterruptedException;

        default void opened(TableName table, TableProgress progress) {}

        /** Asks, from any thread, for a call of {@link Mirror#writeOpened}. */
        default void wake() {}
    }

    /** @param keepsPositions whether events may arrive out of the source's order, so that tables keep each row's position */
    public Mirror(MirrorRules rules, Replicas server, boolean keepsPositions, Output output) {
        requireOneShard(rules.cluster(), server);
        this.rules = rules;
        this.server = server;
        this.keepsPositions = keepsPositions;
        this.output = output;
        clock = new VersionClock(server);
        backlog = new Backlog(server, output::wake);
    }

    private static void requireOneShard(Cluster cluster, Replicas server) {
        Set<Integer> shards = server.size() == 1 ? Set.of() : cluster.shardsOf(server);
        if (shards.size() > 1) {
            throw new SchemaException("Cannot mirror: the URL names servers of the shards " + shards + " of "
                    + cluster.name() + ", and a row on one shard would not replace its older form on another."
                    + " Name the replicas of one shard.");
        }
    }

    /**
     * One that takes no rows, for use while every writer is flushed and waits. Under exactly-once it only creates tables
     * and records what is to change, since the writers' batches are yet to be inserted.
     */
    public static Mirror ofSchemas(MirrorRules rules, Replicas server) {
        return new Mirror(rules, server, false, new Output() {
            @Override
            public void write(MirrorRow row) {
                if (!rules.staged) {
                    requireNonNull(row.tableChange).runInPlace(server, row.table);
                }
            }

            @Override
            public void flush() {}
        });
    }

    /** Null if the source is left out. */
    private @Nullable MirroredTable table(SourceName source) {
        return bySource.computeIfAbsent(source, this::add).orElse(null);
    }

    /** The same, once its earlier changes are written. */
    private @Nullable MirroredTable caughtUp(SourceName source) throws InterruptedException {
        MirroredTable table = table(source);
        if (table != null) {
            backlog.write(table);
        }
        return table;
    }

    /** Null if the source is left out or has no table. It writes nothing, so a reader may ask while it parses. */
    private @Nullable MirroredTable existing(SourceName source) {
        MirroredTable table = table(source);
        if (table != null) {
            backlog.awaitOpened(table);
        }
        return table != null && table.exists() ? table : null;
    }

    private Optional<MirroredTable> add(SourceName source) {
        if (!rules.includes(source)) {
            return Optional.empty();
        }
        MirroredTable table = new MirroredTable(this, source);
        MirroredTable other = byName.putIfAbsent(table.name, table);
        if (other != null) {
            throw StoredTable.sharedName(other.source, source, table.name);
        }
        output.opened(table.name, table.progress);
        return Optional.of(table);
    }

    public boolean includes(SourceName source) {
        return table(source) != null;
    }

    /** The source's table as rows will find it; null if it is missing. */
    public @Nullable TableSchema schemaOf(SourceName source) {
        MirroredTable table = existing(source);
        return table == null ? null : table.expectedAnew();
    }

    /**
     * Writes an insert, an update or a delete: now, or when its table is open. The arrays must not change.
     *
     * @param before null for an insert, and for an update whose old row is not known
     * @param after null for a delete
     */
    public void change(
            SourceName source,
            SourceSchema schema,
            SourcePosition position,
            ChangeKind kind,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after)
            throws InterruptedException {
        MirroredTable table = table(source);
        if (table == null) {
            return;
        } else if (!backlog.has(table) && table.isNew()) {
            backlog.open(table, schema, position);
        }
        if (backlog.has(table)) {
            backlog.add(table, SourceValues.size(before) + SourceValues.size(after), () -> {
                write(table, schema, position, kind, before, after);
                table.forgetReadAhead();
            });
        } else {
            write(table, schema, position, kind, before, after);
        }
    }

    /** Writes the changes that have waited for tables which are open by now. Never call it from within a write. */
    public void writeOpened() throws InterruptedException {
        backlog.writeOpened();
    }

    /** Writes every change that still waits for its table. The writer does so before it flushes for a checkpoint. */
    public void writeAll() throws InterruptedException {
        backlog.writeAll();
    }

    private void write(
            MirroredTable table,
            SourceSchema schema,
            SourcePosition position,
            ChangeKind kind,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after)
            throws InterruptedException {
        @Nullable Object[] values = requireNonNull(after == null ? before : after);
        boolean exists = table.open(schema, position);
        if (table.wasTruncatedAfter(position)) {
            return;
        }
        SchemaBinding columns = exists ? table.columns(schema, position) : null;
        String fault = fault(schema, columns, kind);
        if (fault != null) {
            refuse(table.source, fault, MirrorRow.describe(schema, values));
            return;
        } else if (before != null && after != null && schema.keysDiffer(before, after)) {
            output.write(MirrorRow.change(table.name, requireNonNull(columns), ChangeKind.DELETE, before, position));
        }
        output.write(MirrorRow.change(table.name, requireNonNull(columns), kind, values, position));
    }

    private @Nullable String fault(SourceSchema schema, @Nullable SchemaBinding columns, ChangeKind kind) {
        if (columns == null) {
            return "its table does not exist, and "
                    + (rules.createsTables ? "the event has no schema to create it from" : "sink.create-table is off");
        } else if (kind != ChangeKind.INSERT && schema.key.isEmpty()) {
            return "it " + (kind == ChangeKind.DELETE ? "deletes" : "updates")
                    + " a row of a table that has no primary key,"
                    + " and only a key can tell which row. Give the source table one, or leave it out with mirror.exclude-tables";
        } else if (!columns.unknown.isEmpty() && rules.newColumns != MirrorRules.NewColumns.IGNORE) {
            return "its table has no column for " + Excerpt.of(String.join(", ", columns.unknown))
                    + ". Add one, or set sink.unknown-fields to ignore";
        }
        return null;
    }

    /**
     * Makes a row error of an event.
     *
     * @param source null if the event names none
     * @param reason ends a sentence
     */
    public void refuse(@Nullable SourceName source, String reason, byte[] record) throws InterruptedException {
        TableName table = source == null ? rules.noTable() : rules.tableOf(source);
        String what = source == null
                ? "an event"
                : "an event of " + Excerpt.of(source.toString()) + " to " + Excerpt.of(table.toString());
        output.write(MirrorRow.refused(table, "Cannot mirror " + what + ": " + reason + ".", record));
    }

    public void truncate(SourceName source, SourcePosition position) throws InterruptedException {
        MirroredTable table = caughtUp(source);
        if (table != null) {
            table.truncate(position);
        }
    }

    /** What a column that once had this name is called among these names; the name itself if it is not known. */
    public String nameAmong(List<String> names, SourceName source, String name) {
        MirroredTable table = names.contains(name) ? null : existing(source);
        return table == null ? name : table.history().nameAmong(names, name);
    }

    /** For a table that the source announces. */
    public void create(SourceName source, SourceSchema schema) throws InterruptedException {
        MirroredTable table = caughtUp(source);
        if (table == null) {
            return;
        } else if (!table.open(schema, SourcePosition.UNKNOWN)) {
            throw new MissingTableException(
                    "Cannot mirror " + source + ": " + table.name + " does not exist, and sink.create-table is off.");
        } else if (table.wasDropped()) {
            throw new SchemaException(
                    "Cannot mirror " + source + ": it was dropped and created again, and " + table.name
                            + " still holds the old rows. Rename or drop that table in ClickHouse, and resume the job.");
        }
        table.columns(schema, SourcePosition.UNKNOWN);
    }

    /** For a table that the source has dropped. Its rows stay. */
    public void drop(SourceName source) throws InterruptedException {
        MirroredTable table = caughtUp(source);
        if (table != null && table.exists()) {
            table.markDropped();
        }
    }

    /** For an edit whose place in the stream is not known. One that may be a repeat is left to {@link #follow}. */
    public void apply(SourceName source, SchemaEdit edit) throws InterruptedException {
        MirroredTable table = caughtUp(source);
        if (table != null && table.exists()) {
            table.apply(edit);
        }
    }

    /**
     * For an edit in order with the rows.
     *
     * @param before null if the writer has only been told the schema after it
     */
    public void follow(SourceName source, @Nullable SourceSchema before, SchemaEdit edit, SourceSchema after)
            throws InterruptedException {
        MirroredTable table = caughtUp(source);
        if (table != null && table.open(before == null ? after : before, SourcePosition.UNKNOWN)) {
            table.follow(before, edit, after);
        }
    }

    /** The committer keeps staged table changes in line by itself. */
    void run(TableName table, TableChange tableChange) throws InterruptedException {
        if (!rules.staged) {
            output.flush();
        }
        output.write(MirrorRow.of(table, tableChange));
        if (!rules.staged) {
            output.flush();
        }
    }

    @Override
    public BatchEncoder<MirrorRow> create(TableSchema table, EncoderSettings settings) {
        return new MirrorEncoder(requireNonNull(byName.get(table.name())), table, settings);
    }

    @Override
    public byte[] describe(MirrorRow row) {
        return row.describe();
    }

    @Override
    public boolean altersTables() {
        return true;
    }

    @Override
    public @Nullable TableSchema knownSchema(TableName name) {
        MirroredTable table = byName.get(name);
        return table == null ? null : table.schemaReadAhead();
    }

    @Override
    public void close() {
        backlog.close();
    }
}
