package org.apache.flink.connector.clickhouse.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.connector.clickhouse.sink.RecordSinkBuilder;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random tables and changelogs through failovers, rescaling, added columns and restarts with no state, against a model
 * of the source. {@code -Dseeds=500} runs more of them, and {@code -Dseeds.from} names the first.
 */
class RandomChangesTest {
    private static final int JOBS = 3;
    private static final List<TypeInformation<?>> TYPES =
            List.of(Types.INT, Types.INT, Types.STRING, Types.LONG, Types.STRING, Types.LONG, Types.INT);
    private static final List<String> SQL_TYPES =
            List.of("INT NOT NULL", "INT", "STRING", "BIGINT", "STRING", "BIGINT", "INT");

    @AutoClose
    static final EmbeddedCluster cluster = EmbeddedCluster.start(1, 1);

    @TempDir
    Path directory;

    private final ClickHouseServer server = cluster.servers().get(0);
    private Scenario scenario;
    private SourceModel model;
    private String local;
    private String table;

    static IntStream seeds() {
        int first = Integer.getInteger("seeds.from", 0);
        return IntStream.range(first, first + Integer.getInteger("seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void finalEqualsTheModel(int seed) throws Exception {
        // Neighbouring seeds would start alike.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        scenario = Scenario.draw(random);
        model = new SourceModel(scenario, random);
        createTables(seed);
        if (scenario.mustBeRefused()) {
            Feed<List<Row>> feed = feed().add(model.events(10)).end();
            assertThat(Flink.failureOf(
                            () -> start(feed, 2, "").getJobExecutionResult().get()))
                    .as("seed %d, %s", seed, scenario)
                    .contains("CREATE TABLE");
            assertThat(server.queryLong("SELECT count() FROM " + table)).isZero();
        } else {
            runJobs(seed, random);
            cluster.executeOnAll("OPTIMIZE TABLE " + local + " FINAL");
            assertMirrored(seed, "after OPTIMIZE");
        }
        cluster.executeOnAll("DROP TABLE " + local + " SYNC");
    }

    private void createTables(int seed) {
        local = "local_" + seed;
        table = scenario.shardingKey().isEmpty() ? local : "all_" + seed;
        cluster.executeOnAll("CREATE TABLE " + local + " " + scenario.definition());
        if (!table.equals(local)) {
            server.execute("CREATE TABLE %s AS %s ENGINE = Distributed(%s, default, %s, %s)"
                    .formatted(table, local, cluster.name(), local, scenario.shardingKey()));
        }
    }

    private void runJobs(int seed, Random random) throws Exception {
        Feed<List<Row>> feed = feed();
        String savepoint = "";
        for (int run = 1; run <= JOBS; run++) {
            List<List<Row>> last = model.events(10 + random.nextInt(30));
            int starts = feed.starts() + 1;
            if (random.nextBoolean()) {
                feed.add(last).fail();
                last = model.events(random.nextInt(30));
                starts++;
            }
            JobClient job = start(feed.add(last), 1 + random.nextInt(3), savepoint);
            boolean keepsState = run < JOBS && random.nextBoolean();
            if (keepsState) {
                feed.awaitEmitted();
                Flink.awaitRunning(job);
                savepoint = job.stopWithSavepoint(false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                        .get();
            } else {
                feed.end();
                Flink.await(job);
            }
            assertThat(feed.starts())
                    .as("starts with seed %d, %s", seed, scenario)
                    .isEqualTo(starts);
            assertMirrored(seed, "after job " + run);
            if (!keepsState) {
                savepoint = "";
                model.startJobWithoutState();
                // A new job may start from an earlier offset.
                feed = feed().add(scenario.partialUpdates() || random.nextBoolean() ? List.of() : last);
            }
            // Flink cannot add a column to the rows that it keeps itself.
            if (random.nextInt(3) == 0 && !(keepsState && model.isNormalized())) {
                addColumn();
            }
        }
    }

    private void addColumn() {
        String clause = " ADD COLUMN IF NOT EXISTS added Nullable(Int32)";
        cluster.executeOnAll("ALTER TABLE " + local + clause);
        server.execute("ALTER TABLE " + table + clause);
        model.addColumn();
    }

    private static Feed<List<Row>> feed() {
        return new Feed<>(Types.LIST(type(SourceModel.FIELDS)));
    }

    private static TypeInformation<Row> type(List<String> fields) {
        return Types.ROW_NAMED(
                fields.toArray(String[]::new), TYPES.subList(0, fields.size()).toArray(TypeInformation<?>[]::new));
    }

    private JobClient start(Feed<List<Row>> feed, int parallelism, String savepoint) throws Exception {
        List<String> settings = new ArrayList<>(List.of(
                "parallelism.default", "" + parallelism,
                "restart-strategy.fixed-delay.attempts", "3",
                "execution.checkpointing.unaligned", "" + scenario.unaligned(),
                "pipeline.object-reuse", "" + scenario.objectReuse()));
        if (!savepoint.isEmpty()) {
            settings.addAll(List.of("execution.savepoint.path", savepoint));
        }
        StreamExecutionEnvironment env = Flink.recoveringEnv(settings.toArray(String[]::new));
        int[] positions = IntStream.range(0, model.fields().size()).toArray();
        DataStream<Row> changes = feed.streamIn(env)
                .flatMap(
                        (List<Row> event, Collector<Row> out) ->
                                event.forEach(row -> out.collect(Row.project(row, positions))),
                        type(model.fields()))
                .setParallelism(1);
        Map<String, String> options = options();
        if (scenario.sql()) {
            return startSql(env, changes, options, parallelism);
        }
        RecordSinkBuilder<Row> sink = ClickHouseSink.builder(changes.getType()).setPrimaryKey("id");
        options.forEach(
                (key, value) -> sink.set(ConfigOptions.key(key).stringType().noDefaultValue(), value));
        changes.sinkTo(sink.build()).uid("sink");
        return env.executeAsync();
    }

    private Map<String, String> options() {
        Map<String, String> options = new HashMap<>(Map.of(
                "url",
                server.url(),
                "username",
                server.username(),
                "password",
                server.password(),
                "table",
                table,
                "sink.buffer-flush.max-rows",
                "" + scenario.batchRows(),
                "sink.buffer-flush.interval",
                "1 min",
                "sink.delivery-guarantee",
                scenario.exactlyOnce() ? "exactly-once" : "at-least-once",
                "sink.staging-path",
                directory.toUri().toString(),
                "sink.dead-letter.skip",
                "" + scenario.badValues()));
        if (scenario.directShardWrites()) {
            options.put("sink.direct-shard-writes", "true");
            options.put(
                    "sink.shard-urls",
                    cluster.servers().stream().map(ClickHouseServer::url).collect(Collectors.joining(";")));
        }
        return options;
    }

    private JobClient startSql(
            StreamExecutionEnvironment env, DataStream<Row> changes, Map<String, String> options, int parallelism) {
        // Without a compiled plan, a savepoint fits only a job graph of the same shape.
        env.disableOperatorChaining();
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        Schema.Builder columns = Schema.newBuilder();
        IntStream.range(0, model.fields().size())
                .forEach(at -> columns.column(model.fields().get(at), SQL_TYPES.get(at)));
        Schema schema = columns.primaryKey("id").build();
        TableDescriptor.Builder target =
                TableDescriptor.forConnector("clickhouse").schema(schema);
        options.forEach(target::option);
        sql.createTable("t", target.option("sink.parallelism", "" + parallelism).build());
        return sql.fromChangelogStream(
                        changes, schema, scenario.upserts() ? ChangelogMode.upsert() : ChangelogMode.all())
                .executeInsert("t")
                .getJobClient()
                .orElseThrow();
    }

    private void assertMirrored(int seed, String when) {
        String query = "SELECT " + String.join(", ", model.fields()) + " FROM " + table + " FINAL ORDER BY id";
        for (String settings : List.of("", " SETTINGS do_not_merge_across_partitions_select_final = 1")) {
            assertThat(server.rows(query + settings))
                    .as("seed %d %s%s, %s", seed, when, settings, scenario)
                    .isEqualTo(model.expected());
        }
    }
}
