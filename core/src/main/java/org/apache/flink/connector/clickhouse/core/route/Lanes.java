package org.apache.flink.connector.clickhouse.core.route;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.core.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.batch.EncoderFactory;
import org.apache.flink.connector.clickhouse.core.batch.EncoderSettings;
import org.apache.flink.connector.clickhouse.core.batch.KeyTap;
import org.apache.flink.connector.clickhouse.core.batch.Lookahead;
import org.apache.flink.connector.clickhouse.core.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.schema.TableName;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Opens and releases a writer's lanes, and keeps what their encoders know in between. */
public final class Lanes<T> {
    private final Servers servers;
    private final EncoderFactory<T> factory;
    private final EncoderSettings settings;
    private final Inspector inspector;
    /** The snapshots of the tables that are not open. */
    private final Map<String, List<byte[]>> dormant;

    private final Map<TableName, List<Lane<T>>> open = new LinkedHashMap<>();

    /** Looks at a destination before anything is written to it, and throws if nothing should be. */
    public interface Inspector {
        void inspect(Destination destination, BatchEncoder<?> encoder);
    }

    /** @param restored earlier {@link #snapshots} */
    public Lanes(
            Servers servers,
            EncoderFactory<T> factory,
            EncoderSettings settings,
            Inspector inspector,
            Map<String, List<byte[]>> restored) {
        this.servers = servers;
        this.factory = factory;
        this.settings = settings;
        this.inspector = inspector;
        this.dormant = new HashMap<>(restored);
    }

    Servers servers() {
        return servers;
    }

    /** Opens the lane of a table that takes the inserts itself. */
    Lane<T> open(TableName table) {
        return openDealing(List.of(servers.open(table, Destination.NO_SHARD)), () -> 0, encoders(null));
    }

    /** Opens a lane for each destination of one table, or none. */
    List<Lane<T>> open(List<Destination> destinations, Function<TableSchema, BatchEncoder<T>> encoders) {
        List<Lane<T>> lanes = new ArrayList<>();
        destinations.forEach(destination -> lanes.add(lane(List.of(destination), () -> 0, encoders)));
        register(lanes);
        return lanes;
    }

    /** Opens one lane whose every batch goes to the destination that {@code dealer} picks. */
    Lane<T> openDealing(
            List<Destination> destinations, IntSupplier dealer, Function<TableSchema, BatchEncoder<T>> encoders) {
        Lane<T> lane = lane(destinations, dealer, encoders);
        register(List.of(lane));
        return lane;
    }

    Function<TableSchema, BatchEncoder<T>> encoders(@Nullable KeyTap tap) {
        EncoderSettings tapped = settings.withKeyTap(tap);
        return table -> factory.create(table, tapped);
    }

    private Lane<T> lane(
            List<Destination> destinations, IntSupplier dealer, Function<TableSchema, BatchEncoder<T>> encoders) {
        Lane<T> lane = new Lane<>(destinations, dealer, encoders);
        dormant.getOrDefault(lane.destination().name().quoted(), List.of()).forEach(lane.encoder::restore);
        destinations.forEach(destination -> destination.requireNativeLayouts(lane.encoder.nativeColumns()));
        destinations.forEach(destination -> inspector.inspect(destination, lane.encoder));
        return lane;
    }

    private void register(List<Lane<T>> lanes) {
        TableName table = lanes.get(0).destination().name();
        dormant.remove(table.quoted());
        open.put(table, lanes);
    }

    int tables() {
        return open.size();
    }

    List<Lane<T>> of(TableName table) {
        return open.getOrDefault(table, List.of());
    }

    /** Closes the lanes of the tables that have had no row since the given time, and returns those tables. */
    List<TableName> releaseIdle(long epochMillis) {
        List<TableName> idle = new ArrayList<>(open.keySet());
        idle.removeIf(table -> !of(table).stream().allMatch(lane -> lane.isIdleSince(epochMillis)));
        for (TableName table : idle) {
            List<byte[]> snapshots = snapshotsOf(of(table));
            if (!snapshots.isEmpty()) {
                dormant.put(table.quoted(), snapshots);
            }
            open.remove(table);
        }
        return idle;
    }

    /** A copy, so that lanes may come and go while it is walked. */
    List<Lane<T>> all() {
        List<Lane<T>> all = new ArrayList<>(open.size());
        open.values().forEach(all::addAll);
        return all;
    }

    @Nullable
    Lookahead<T> lookahead(boolean deadLetters) {
        return factory.lookahead(deadLetters);
    }

    boolean movesRowsBetweenShards(TableName table) {
        return factory.movesRowsBetweenShards(() -> SchemaReader.read(servers.replicas(), table));
    }

    byte[] describe(T record) {
        return factory.describe(record);
    }

    /** What each table's encoders know beyond their batches. */
    public Map<String, List<byte[]>> snapshots() {
        Map<String, List<byte[]>> all = new TreeMap<>(dormant);
        open.forEach((table, lanes) -> all.put(table.quoted(), snapshotsOf(lanes)));
        all.values().removeIf(List::isEmpty);
        return all;
    }

    private List<byte[]> snapshotsOf(List<Lane<T>> lanes) {
        return lanes.stream()
                .map(lane -> lane.encoder.snapshot())
                .filter(snapshot -> snapshot.length > 0)
                .collect(Collectors.toList());
    }
}
