package org.apache.flink.connector.clickhouse.delivery;

import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.EmbeddedZooKeeper;
import io.flinkhouse.testkit.Nginx;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The servers that the fault suite writes to. They hold the partitioned table {@code events} and, behind a materialized
 * view, {@code copies}. Another writer keeps adding rows, whose ids are {@link #OTHERS} and above.
 */
final class Topology implements AutoCloseable {
    static final long OTHERS = 1L << 40;

    enum Kind {
        PLAIN,
        ONE_REPLICA,
        TWO_REPLICAS_BEHIND_NGINX
    }

    final List<EmbeddedClickHouse> servers = new ArrayList<>();
    final EmbeddedZooKeeper keeper;

    /** Where the sink connects. */
    final FaultProxy proxy;

    private final Nginx nginx;
    private final ScheduledExecutorService otherWriter = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong othersRows = new AtomicLong();

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is shut down.
    Topology(Kind kind) {
        keeper = kind == Kind.PLAIN ? null : EmbeddedZooKeeper.start();
        switch (kind) {
            case PLAIN -> servers.add(EmbeddedClickHouse.start());
            case ONE_REPLICA ->
                servers.add(EmbeddedClickHouse.builder().soleReplicaIn(keeper).start());
            case TWO_REPLICAS_BEHIND_NGINX -> {
                servers.add(
                        EmbeddedClickHouse.builder().laggingReplicaIn(keeper).start());
                servers.add(
                        EmbeddedClickHouse.builder().laggingReplicaIn(keeper).start());
            }
        }
        for (EmbeddedClickHouse server : servers) {
            server.execute("CREATE DATABASE shop");
            // More partitions make a longer commit for a kill to hit, but replicas that lag never merge their parts.
            server.execute(table("events", servers.size() == 1 ? 8 : 2));
            server.execute(table("copies", 2));
            server.execute("CREATE MATERIALIZED VIEW shop.copying TO shop.copies AS SELECT * FROM shop.events");
        }
        nginx = servers.size() == 1 ? null : Nginx.inFrontOf(servers);
        proxy = FaultProxy.start(nginx == null ? servers.get(0) : nginx);
        otherWriter.scheduleWithFixedDelay(this::insertAnothersRow, 0, 300, TimeUnit.MILLISECONDS);
    }

    private String table(String name, int partitions) {
        String engine = keeper == null ? "MergeTree" : "ReplicatedMergeTree('/" + name + "', '{replica}')";
        return "CREATE TABLE shop." + name + " (id UInt64, name String, amount Int32) ENGINE = " + engine
                + " PARTITION BY id % " + partitions + " ORDER BY id SETTINGS parts_to_delay_insert = 100000,"
                + " parts_to_throw_insert = 100000"
                + (keeper == null ? ", non_replicated_deduplication_window = 10000" : "");
    }

    private void insertAnothersRow() {
        long row = othersRows.get();
        try {
            servers.get((int) (row % servers.size()))
                    .execute("INSERT INTO shop.events SETTINGS async_insert = 0, insert_keeper_max_retries = 0"
                            + " VALUES (" + (OTHERS + row) + ", 'other', 0)");
            othersRows.incrementAndGet();
        } catch (RuntimeException serverIsDown) {
            // The next turn tries again.
        }
    }

    long othersRows() {
        return othersRows.get();
    }

    /** The job's ids in a table, on all servers together. */
    long[] ids(String table) {
        return servers.stream()
                .flatMap(server -> server.rows("SELECT id FROM shop." + table + " WHERE id < " + OTHERS).stream())
                .mapToLong(Long::parseLong)
                .toArray();
    }

    @Override
    public void close() {
        otherWriter.shutdownNow();
        proxy.close();
        if (nginx != null) {
            nginx.close();
        }
        servers.forEach(EmbeddedClickHouse::close);
        if (keeper != null) {
            keeper.close();
        }
    }
}
