package org.apache.flink.connector.clickhouse.core.route;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.apache.flink.connector.clickhouse.core.batch.BatchEncoder;
import org.apache.flink.connector.clickhouse.core.batch.KeyTap;
import org.apache.flink.connector.clickhouse.core.batch.KeyValues;
import org.apache.flink.connector.clickhouse.core.column.ValueException;
import org.apache.flink.connector.clickhouse.core.delivery.Destination;
import org.apache.flink.connector.clickhouse.core.error.RowException;
import org.apache.flink.connector.clickhouse.core.error.SchemaException;
import org.apache.flink.connector.clickhouse.core.schema.Shard;
import org.apache.flink.connector.clickhouse.core.schema.TableName;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.shard.ShardLayout;
import org.apache.flink.connector.clickhouse.core.shard.ShardingKey;
import org.apache.flink.connector.clickhouse.core.shard.Slots;
import org.jspecify.annotations.Nullable;

/**
 * Sends each record to the lane of the shard that the Distributed table would pick.
 *
 * <p>A probe, which is an encoder of the key's columns alone, converts the key just as the lane will. The lane's
 * encoder then shows the key that it really wrote, so a getter that answers differently each time misplaces no row.
 */
final class ShardRouter<T> implements Router<T> {
    private final Function<TableSchema, BatchEncoder<T>> probes;
    private final ShardingKey key;
    private final Slots slots;
    private final Probed probed;
    private final List<Lane<T>> shards;
    private BatchEncoder<T> probe;
    private TableSchema probeSchema;

    static <T> Router<T> open(Lanes<T> lanes, TableName table) {
        ShardLayout layout = lanes.servers().layoutOf(table);
        List<Shard> shards = layout.weighted();
        Slots slots = new Slots(shards);
        ShardingKey key =
                shards.size() == 1 || ShardingKey.isRandom(layout.table()) ? null : new ShardingKey(layout.table());
        List<Destination> destinations = new ArrayList<>();
        for (Shard shard : shards) {
            Destination destination = lanes.servers().open(layout, shard.number());
            layout.requireSameOutcome(shard, destination.schema(), destination.replicas());
            destinations.add(destination);
        }
        if (key != null) {
            return new ShardRouter<>(lanes, layout, key, slots, destinations);
        }
        Function<TableSchema, BatchEncoder<T>> encoders = lanes.encoders(null).compose(layout::withColumnsOf);
        if (shards.size() == 1
                || !readsFields(lanes, layout.withColumnsOf(destinations.get(0).schema()))) {
            // A record of raw input may be a header or half a row, so whole batches are dealt out.
            Lane<T> only = lanes.openDealing(destinations, () -> slots.indexOf(random()), encoders);
            return Router.to(only);
        }
        List<Lane<T>> open = lanes.open(destinations, encoders);
        return record -> open.get(slots.indexOf(random()));
    }

    private static boolean readsFields(Lanes<?> lanes, TableSchema table) {
        Probed noKey = new Probed(null);
        BatchEncoder<?> unused = lanes.encoders(noKey).apply(table);
        return noKey.attached;
    }

    private static long random() {
        return ThreadLocalRandom.current().nextLong();
    }

    private ShardRouter(
            Lanes<T> lanes, ShardLayout layout, ShardingKey key, Slots slots, List<Destination> destinations) {
        this.key = key;
        this.slots = slots;
        probed = new Probed(key);
        probeSchema = destinations.get(0).schema();
        probes = lanes.encoders(probed).compose(layout::withColumnsOf);
        probe = probes.apply(probeSchema);
        if (!probed.attached) {
            throw opaque(destinations.get(0).name());
        }
        shards = lanes.open(
                destinations,
                lanes.encoders(new Written(probed, layout.table().name())).compose(layout::withColumnsOf));
        Lane.passOnState(shards.get(0).encoder, probe);
    }

    private SchemaException opaque(TableName table) {
        return ShardLayout.refusal(
                table, "its sharding key, " + key + ", cannot be read from input that the server parses");
    }

    @Override
    public Lane<T> laneOf(T record) {
        Lane<T> first = shards.get(0);
        if (first.encodedFor() != probeSchema) {
            probeSchema = first.encodedFor();
            BatchEncoder<T> earlier = probe;
            probe = probes.apply(probeSchema);
            Lane.passOnState(earlier, probe);
        }
        probed.values = null;
        try {
            probe.tryAppend(record);
        } catch (RowException e) {
            // The lane refuses it too, after a look at whether the table has changed.
            return first;
        }
        KeyValues values = probed.values;
        if (values == null) {
            throw opaque(first.destination().name());
        }
        return shards.get(slots.indexOf(key.apply(values)));
    }

    /** Holds the key of the record in hand. */
    private static final class Probed implements KeyTap {
        private final @Nullable ShardingKey key;
        boolean attached;

        @Nullable
        KeyValues values;

        Probed(@Nullable ShardingKey key) {
            this.key = key;
        }

        @Override
        public List<String> columns() {
            return key == null ? List.of() : key.columns();
        }

        @Override
        public boolean isProbe() {
            return true;
        }

        @Override
        public void attach(TableSchema table) {
            attached = true;
            if (key != null) {
                key.requireSameTypesIn(table);
            }
        }

        @Override
        public void accept(KeyValues shown) {
            values = shown;
        }
    }

    /** Refuses a row whose key is not the one that picked its lane. */
    private static final class Written implements KeyTap {
        private final Probed probed;
        private final TableName table;

        Written(Probed probed, TableName table) {
            this.probed = probed;
            this.table = table;
        }

        @Override
        public List<String> columns() {
            return probed.columns();
        }

        @Override
        public boolean isProbe() {
            return false;
        }

        @Override
        public void attach(TableSchema local) {
            probed.attach(local);
        }

        @Override
        public void accept(KeyValues written) {
            KeyValues expected = probed.values;
            if (expected == null || !expected.isSameAs(written)) {
                throw new ValueException("Cannot write a record straight to a shard of " + table + ": its value for "
                        + String.join(", ", columns()) + " changed between two reads. Compute it before the sink.");
            }
        }
    }
}
