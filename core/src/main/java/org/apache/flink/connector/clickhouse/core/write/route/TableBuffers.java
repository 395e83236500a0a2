package org.apache.flink.connector.clickhouse.core.write.route;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.core.server.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.core.server.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.write.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.write.batch.EncoderFactory;
import org.apache.flink.connector.clickhouse.core.write.batch.EncoderSettings;
import org.apache.flink.connector.clickhouse.core.write.batch.RecordCompactor;
import org.apache.flink.connector.clickhouse.core.write.batch.RecordSchema;
import org.apache.flink.connector.clickhouse.core.write.batch.RefusedRowException;
import org.apache.flink.connector.clickhouse.core.write.changelog.ChangeTable;
import org.apache.flink.connector.clickhouse.core.write.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.write.delivery.ReleaseChecks;
import org.apache.flink.connector.clickhouse.exception.MissingTableException;
import org.apache.flink.connector.clickhouse.exception.RowException;
import org.apache.flink.connector.clickhouse.exception.SchemaException;
import org.apache.flink.connector.clickhouse.record.UnknownFields;
import org.jspecify.annotations.Nullable;

/** Opens and releases a writer's buffers, and keeps what their encoders know in between. */
public final class TableBuffers<T> {
    final SchemaEvolution evolution;
    private final Servers servers;
    private final EncoderFactory<T> factory;
    private final EncoderSettings settings;
    private final Inspector inspector;
    private final SchemaPrefetch prefetch;
    /** The snapshots of the tables that are not open. */
    private final Map<String, List<byte[]>> dormant;

    private final Map<TableName, List<TableBuffer<T>>> open = new LinkedHashMap<>();

    /** Looks at a destination before anything is written to it, and throws if nothing should be. */
    public interface Inspector {
        void inspect(Destination destination, BatchEncoder<?> encoder);
    }

    /** @param restored earlier {@link #snapshots} */
    public TableBuffers(
            Servers servers,
            EncoderFactory<T> factory,
            EncoderSettings settings,
            SchemaEvolution evolution,
            Inspector inspector,
            Map<String, List<byte[]>> restored) {
        this.servers = servers;
        this.factory = factory;
        this.settings = settings.withPolicy(evolution);
        this.evolution = evolution;
        this.inspector = inspector;
        this.prefetch = new SchemaPrefetch(servers.replicas());
        this.dormant = new HashMap<>(restored);
    }

    Servers servers() {
        return servers;
    }

    /** Opens the buffer of a table that takes the inserts itself. */
    TableBuffer<T> open(TableName table) {
        TableSchema known = factory.knownSchema(table);
        if (known != null) {
            return open(new Destination(servers.replicas(), known));
        }
        // A column that the sink has just widened must not be written in its old type.
        boolean alters = factory.altersTables() || evolution.unknownFields() == UnknownFields.ADD_COLUMN;
        TableSchema recent = alters ? null : prefetch.take(table, open.keySet());
        try {
            if (recent != null) {
                return open(new Destination(servers.replicas(), recent));
            }
        } catch (SchemaException | MissingTableException e) {
            // Only the table as it is now may be refused.
        }
        return open(servers.open(table, Destination.NO_SHARD));
    }

    private TableBuffer<T> open(Destination destination) {
        return openDealing(List.of(destination), () -> 0, encoders(List.of(), false));
    }

    /** Opens a buffer for each destination of one table, or none. */
    List<TableBuffer<T>> open(List<Destination> destinations, Function<TableSchema, BatchEncoder<T>> encoders) {
        List<TableBuffer<T>> buffers = new ArrayList<>();
        Function<TableSchema, BatchEncoder<T>> others = encoders.andThen(encoder -> {
            encoder.takeOnlyPendingRows();
            return encoder;
        });
        destinations.forEach(destination ->
                buffers.add(buffer(List.of(destination), () -> 0, buffers.isEmpty() ? encoders : others)));
        register(buffers);
        return buffers;
    }

    /** Opens one buffer whose every batch goes to the destination that {@code dealer} picks. */
    TableBuffer<T> openDealing(
            List<Destination> destinations, IntSupplier dealer, Function<TableSchema, BatchEncoder<T>> encoders) {
        TableBuffer<T> buffer = buffer(destinations, dealer, encoders);
        register(List.of(buffer));
        return buffer;
    }

    Function<TableSchema, BatchEncoder<T>> encoders(List<String> key, boolean keysOnly) {
        EncoderSettings keyed = settings.withKey(key, keysOnly)
                .withNativeTypes(type -> ReleaseChecks.hasNativeLayout(servers.replicas(), type));
        return table -> factory.create(
                table,
                keyed.withOrderingKey(
                        () -> ChangeTable.of(table, servers.replicas()).orderingKey()));
    }

    private TableBuffer<T> buffer(
            List<Destination> destinations, IntSupplier dealer, Function<TableSchema, BatchEncoder<T>> encoders) {
        TableBuffer<T> buffer = new TableBuffer<>(destinations, dealer, encoders);
        dormant.getOrDefault(buffer.destination().name().quoted(), List.of()).forEach(buffer.encoder::restore);
        destinations.forEach(destination -> destination.requireNativeLayouts(buffer.encoder.nativeColumns()));
        destinations.forEach(destination -> inspector.inspect(destination, buffer.encoder));
        return buffer;
    }

    private void register(List<TableBuffer<T>> buffers) {
        TableName table = buffers.get(0).destination().name();
        dormant.remove(table.quoted());
        open.put(table, buffers);
    }

    int tables() {
        return open.size();
    }

    List<TableBuffer<T>> of(TableName table) {
        return open.getOrDefault(table, List.of());
    }

    /** Closes the buffers of the tables that have had no row since the given time, and returns those tables. */
    List<TableName> releaseIdle(long epochMillis) {
        List<TableName> idle = new ArrayList<>(open.keySet());
        idle.removeIf(table -> !of(table).stream().allMatch(buffer -> buffer.isIdleSince(epochMillis)));
        for (TableName table : idle) {
            List<byte[]> snapshots = snapshotsOf(of(table));
            if (!snapshots.isEmpty()) {
                dormant.put(table.quoted(), snapshots);
            }
            open.remove(table);
        }
        return idle;
    }

    /** A copy, so that buffers may come and go while it is walked. */
    List<TableBuffer<T>> all() {
        List<TableBuffer<T>> all = new ArrayList<>(open.size());
        open.values().forEach(all::addAll);
        return all;
    }

    @Nullable
    RecordCompactor<T> compactor(boolean deadLetters) {
        return factory.compactor(deadLetters);
    }

    boolean movesRowsBetweenShards(TableName table) {
        return factory.movesRowsBetweenShards(() -> SchemaReader.read(servers.replicas(), table));
    }

    @Nullable
    RecordSchema<T> schema() {
        return factory.schema();
    }

    RowException refusal(T record, String reason, @Nullable Throwable cause) {
        return new RefusedRowException(
                new RowException(reason, factory.describe(record), cause), factory.contentOf(record));
    }

    /** What each table's encoders know beyond their batches. */
    public Map<String, List<byte[]>> snapshots() {
        Map<String, List<byte[]>> all = new TreeMap<>(dormant);
        open.forEach((table, buffers) -> all.put(table.quoted(), snapshotsOf(buffers)));
        all.values().removeIf(List::isEmpty);
        return all;
    }

    /** What a subtask that joins the job later must know of the open tables. */
    public Map<String, List<byte[]>> snapshotsForNewSubtask() {
        Map<String, List<byte[]>> all = new TreeMap<>();
        open.forEach((table, buffers) ->
                all.put(table.quoted(), List.of(buffers.get(0).encoder.snapshotForNewSubtask())));
        all.values().removeIf(snapshots -> snapshots.get(0).length == 0);
        return all;
    }

    private List<byte[]> snapshotsOf(List<TableBuffer<T>> buffers) {
        return buffers.stream()
                .map(buffer -> buffer.encoder.snapshot())
                .filter(snapshot -> snapshot.length > 0)
                .collect(Collectors.toList());
    }
}
