package org.apache.flink.connector.clickhouse.changelog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that change rows which they have not written themselves, or not in this attempt. */
class LaterJobTest {
    private static final TypeInformation<Row> TYPE =
            Types.ROW_NAMED(new String[] {"id", "grp", "added"}, Types.INT, Types.INT, Types.STRING);

    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private final String table = db.createTable("(id Int32, grp Int32, added Nullable(String), v UInt64, d UInt8)"
            + " ENGINE = ReplacingMergeTree(v, d) PARTITION BY grp ORDER BY id");

    private List<String> stored() {
        return db.rows("SELECT id, grp, added FROM " + table
                + " FINAL ORDER BY id SETTINGS do_not_merge_across_partitions_select_final = 1");
    }

    private ClickHouseSink<Row> sink() {
        return Sinks.to(db, table, ClickHouseSink.builder(TYPE))
                .setPrimaryKey("id")
                .setMaxTimeInBufferMS(20)
                .build();
    }

    /** The savepoints hold the rows (1, 1), (2, 1) and (3, 1), of two fields, in the operator called Last rows. */
    @ParameterizedTest
    @ValueSource(strings = {"uid", "no-uid", "sql"})
    void resumesFromASavepointOfLastRowsWithAnAddedColumn(String job) throws Exception {
        String line = EnvironmentInformation.getVersion().substring(0, 1);
        Path savepoint = Path.of(getClass()
                .getResource("/savepoints/last-rows/flink-" + line + "-" + job)
                .toURI());
        assertThat(Files.readString(savepoint.resolve("_metadata"), ISO_8859_1)).contains("last-row");
        db.execute("INSERT INTO " + table + " SELECT number + 1, 1, NULL, 1, 0 FROM numbers(3)");
        Row consumed = Row.of(9, 9, "before the savepoint");
        Feed<Row> feed = new Feed<>(TYPE)
                .add(List.of(consumed, consumed, consumed))
                .add(List.of(Row.ofKind(RowKind.UPDATE_AFTER, 1, 2, "new"), Row.ofKind(RowKind.DELETE, 2, null, null)))
                .end();
        StreamExecutionEnvironment env = Flink.env(
                "parallelism.default",
                "2",
                "execution.savepoint.path",
                savepoint.toUri().toString());

        if (job.equals("sql")) {
            StreamTableEnvironment sql = StreamTableEnvironment.create(env);
            sql.executeSql(
                    "CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, grp INT, added STRING)" + Tables.with(db, table));
            Schema schema = Schema.newBuilder()
                    .column("id", "INT NOT NULL")
                    .column("grp", "INT")
                    .column("added", "STRING")
                    .primaryKey("id")
                    .build();
            sql.fromChangelogStream(feed.streamIn(env), schema, ChangelogMode.all())
                    .executeInsert("t")
                    .await();
        } else {
            DataStreamSink<Row> sink = feed.streamIn(env).sinkTo(sink());
            if (job.equals("uid")) {
                sink.uid("sink");
            }
            env.execute();
        }

        assertThat(stored()).containsExactly("1\t2\tnew", "3\t1\t\\N");
    }

    @Test
    void removesARowFromAPlaceThatItHadOnlyBeforeTheFailover() throws Exception {
        Feed<Row> feed = new Feed<>(TYPE).add(List.of(Row.ofKind(RowKind.UPDATE_AFTER, 1, 0, "a")));
        StreamExecutionEnvironment env = Flink.env("restart-strategy.type", "fixed-delay");
        feed.streamIn(env)
                .map(row -> Row.ofKind(row.getKind(), 1, feed.starts(), "a"), TYPE)
                .sinkTo(sink());
        JobClient job = env.executeAsync();
        Await.until(() -> stored().equals(List.of("1\t1\ta")));

        feed.fail().awaitEmitted();
        feed.end();
        Flink.await(job);

        assertThat(stored()).containsExactly("1\t2\ta");
    }

    @Test
    void anUpdateBeforeThatNothingFollowsDeletesWithoutACheckpoint() throws Exception {
        db.execute("INSERT INTO " + table + " SELECT 1, 1, NULL, 1, 0");
        StreamExecutionEnvironment env = Flink.env();
        new Feed<>(TYPE)
                .add(List.of(Row.ofKind(RowKind.UPDATE_BEFORE, 1, 1, null)))
                .streamIn(env)
                .sinkTo(sink());
        JobClient job = env.executeAsync();

        Await.until(() -> stored().isEmpty());
        Flink.cancel(job);
    }

    public static class Item {
        public int id;
        public int grp;
    }

    @Test
    void objectsWithAKeyMoveRowsUnderUnalignedCheckpoints() throws Exception {
        StreamExecutionEnvironment env =
                Flink.recoveringEnv("parallelism.default", "2", "execution.checkpointing.unaligned", "true");
        new Feed<>(Types.INT)
                .add(IntStream.range(0, 6).boxed().toList())
                .end()
                .streamIn(env)
                .map(i -> {
                    Item item = new Item();
                    item.id = i % 2;
                    item.grp = i;
                    return item;
                })
                .setParallelism(1)
                .sinkTo(Sinks.to(db, table, ClickHouseSink.builder(Item.class))
                        .setPrimaryKey("id")
                        .setMaxBatchSize(1)
                        .build());

        env.execute();

        assertThat(stored()).containsExactly("0\t4\t\\N", "1\t5\t\\N");
    }
}
