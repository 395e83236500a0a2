package io.flinkhouse.benchmarks.mirror;

import static com.google.common.base.Preconditions.checkState;

import io.flinkhouse.benchmarks.job.Worker;
import io.flinkhouse.testkit.EmbeddedClickHouse;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code benchmarks/run mirror}. */
@Command(
        name = "benchmarks/run mirror",
        description = "Times a first snapshot and then updates, each from a new job, into a table whose rows can move.")
public final class MirrorBenchmark implements Callable<Integer> {
    private static final TypeInformation<Row> TYPE = Types.ROW_NAMED(
            new String[] {"id", "grp", "amount", "note"}, Types.LONG, Types.INT, Types.LONG, Types.STRING);
    private static final int GROUPS = 10;

    @Option(names = "--rows", paramLabel = "N", description = "Rows of the table (${DEFAULT-VALUE}).")
    long rows = 50_000_000;

    @Option(
            names = "--snapshot",
            paramLabel = "N",
            description = "The last rows, which the sink writes. The server makes the rest (${DEFAULT-VALUE}).")
    long snapshot = 2_000_000;

    @Option(names = "--updates", paramLabel = "N", description = "Updates of the last job (${DEFAULT-VALUE}).")
    long updates = 1_000_000;

    @Option(names = "--keys", paramLabel = "CLAUSES", description = "The table's keys (${DEFAULT-VALUE}).")
    String keys = "PARTITION BY grp ORDER BY id";

    @Option(names = "--flink", paramLabel = "KEY=VALUE", description = "A setting for the jobs.")
    Map<String, String> settings = new HashMap<>();

    @Override
    public Integer call() throws Exception {
        try (EmbeddedClickHouse server = EmbeddedClickHouse.start();
                MiniCluster cluster = Worker.startCluster()) {
            server.execute("CREATE TABLE mirror (id UInt64, grp UInt8, amount UInt32, note String, version UInt64,"
                    + " is_deleted UInt8) ENGINE = ReplacingMergeTree(version, is_deleted) " + keys);
            long known = rows;
            long made = Math.max(0, rows - snapshot);
            server.execute("INSERT INTO mirror SELECT number, intDiv(number, 7) % " + GROUPS
                    + ", number, concat('note ', toString(number)), 1, 0 FROM numbers(" + made + ")");
            time("snapshot", server, cluster, rows - made, number -> row(RowKind.INSERT, made + number, number, 0));
            time("first updates", server, cluster, updates / 100, number -> update(number, known));
            time("steady updates", server, cluster, updates, number -> update(number, known));
            long stored = server.queryLong(
                    "SELECT count() FROM mirror FINAL SETTINGS do_not_merge_across_partitions_select_final = 1");
            checkState(stored == rows, "The table holds %s rows and not %s.", stored, rows);
        }
        return 0;
    }

    /** Nine in ten are of a tenth of the keys, spread over the whole table. One in twenty moves its row. */
    private static Row update(long number, long keyCount) {
        long hash = (number * 0x9E3779B97F4A7C15L) >>> 20;
        long id = hash % 10 == 0 ? hash / 200 % keyCount : hash / 200 % (keyCount / 10) * 10;
        return row(RowKind.UPDATE_AFTER, id, number, hash / 10 % 20 == 0 ? 1 : 0);
    }

    private static Row row(RowKind kind, long id, long amount, int moved) {
        return Row.ofKind(kind, id, (int) ((id / 7 + moved) % GROUPS), amount, "note " + id);
    }

    private void time(
            String phase, EmbeddedClickHouse server, MiniCluster cluster, long count, MapFunction<Long, Row> changes)
            throws Exception {
        Configuration config =
                Configuration.fromMap(Map.of("parallelism.default", "1", "pipeline.object-reuse", "true"));
        config.addAll(Configuration.fromMap(settings));
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(config);
        env.fromSequence(0, count - 1)
                .map(changes, TYPE)
                .sinkTo(ClickHouseSink.builder(TYPE)
                        .setUrl(server.url())
                        .setUsername(server.username())
                        .setPassword(server.password())
                        .setTable("mirror")
                        .setPrimaryKey("id")
                        .build());
        long serverBefore = server.cpuTime().toMillis();
        long ownBefore = cpuMillis();
        long start = System.nanoTime();
        cluster.executeJobBlocking(env.getStreamGraph().getJobGraph());
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(
                Locale.ROOT,
                "%-15s %,11d changes in %5.1f s, %,9.0f a second; processor time: Flink %5.1f s, ClickHouse %5.1f s%n",
                phase,
                count,
                seconds,
                count / seconds,
                (cpuMillis() - ownBefore) / 1e3,
                (server.cpuTime().toMillis() - serverBefore) / 1e3);
    }

    private static long cpuMillis() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    }
}
