package org.apache.flink.connector.clickhouse.core.write.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.core.sql.Sql;
import org.apache.flink.connector.clickhouse.core.write.binding.RecordMapping;
import org.apache.flink.connector.clickhouse.core.write.route.BatchOutput.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableRouterTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static final String COLUMNS = "(id UInt64) ENGINE = Memory";

    private FaultProxy proxy;
    private Servers servers;

    public record Routed(String table, long id) {}

    @BeforeEach
    void connect() {
        proxy = FaultProxy.start(db);
        servers = Pipeline.connect(proxy);
    }

    @AfterEach
    void close() {
        servers.close();
        proxy.close();
    }

    private Pipeline<Routed> pipeline(BatchLimits limits) {
        TableRouter.Naming<Routed> naming = record -> {
            if (record.id() < 0) {
                throw new IOException("no idea");
            }
            return record.table();
        };
        return new Pipeline<>(
                servers,
                RecordMapping.of(Routed.class).skip("table"),
                limits,
                buffers -> new TableRouter<>(buffers, db.name(), naming, table -> Router.oneTable(buffers, table)));
    }

    @Test
    void aNameIsOnlyEverAName() throws Exception {
        String plain = db.createTable(COLUMNS);
        List<String> odd = List.of(
                "a.b", "x` (id) VALUES (1) --", "it's", "back\\", "größe", "a FORMAT CSV", "{p:UInt8}", "line\nbreak");
        odd.forEach(name -> db.execute("CREATE TABLE " + Sql.identifier(name) + " " + COLUMNS));
        List<String> absent = List.of(db.name() + "." + plain, "`" + plain + "`", plain + "' OR 1 --", "system.one");

        Pipeline<Routed> pipeline = pipeline(Pipeline.ROOMY)
                .write(Stream.concat(odd.stream(), absent.stream())
                        .map(name -> new Routed(name, 7))
                        .toList())
                .finish();

        odd.forEach(name ->
                assertThat(db.query("SELECT id FROM " + Sql.identifier(name))).isEqualTo("7"));
        assertThat(pipeline.rejected)
                .hasSameSizeAs(absent)
                .allMatch(e -> e.getMessage().contains("does not exist"));
        assertThat(db.queryLong("SELECT count() FROM " + plain)).isZero();
    }

    private List<Routed> aRowForEachOfManyTables() {
        return Stream.generate(() -> new Routed(db.createTable(COLUMNS), 7))
                .limit(40)
                .toList();
    }

    private void assertStored(List<Routed> rows) {
        assertThat(rows)
                .allMatch(row -> db.query("SELECT id FROM " + row.table()).equals("7"));
    }

    @Test
    void tablesThatAreOpenedTogetherShareTheirQueries() throws Exception {
        List<Routed> rows = aRowForEachOfManyTables();

        Pipeline<Routed> pipeline = pipeline(Pipeline.ROOMY).write(rows);

        // Alone, each takes two.
        assertThat(proxy.requests()).hasSizeLessThan(3 * rows.size() / 2);
        pipeline.finish();
        assertStored(rows);
    }

    @Test
    void aTableThatChangesAfterItWasReadAheadIsTakenAsItIsNow() throws Exception {
        List<Routed> rows = aRowForEachOfManyTables();
        String mended = db.createTable("(other String) ENGINE = Memory");
        String dropped = db.createTable(COLUMNS);
        Pipeline<Routed> pipeline = pipeline(Pipeline.ROOMY).write(rows);

        db.execute("ALTER TABLE " + mended + " ADD COLUMN id UInt64");
        db.execute("DROP TABLE " + dropped);
        List<Routed> later = List.of(new Routed(mended, 7), new Routed(db.createTable(COLUMNS), 7));
        pipeline.write(later).write(List.of(new Routed(dropped, 7))).finish();

        assertStored(later);
        assertThat(pipeline.rejected).singleElement().asString().contains(dropped + " does not exist");
    }

    @Test
    void aRecordWithNowhereToGoIsARowError() throws Exception {
        String good = db.createTable(COLUMNS);
        String unfit = db.createTable("(other String) ENGINE = Memory");

        Pipeline<Routed> pipeline = pipeline(Pipeline.ROOMY)
                .write(List.of(
                        new Routed("missing", 1),
                        new Routed(null, 2),
                        new Routed(good, -3),
                        new Routed("x".repeat(1 << 20), 4),
                        new Routed("", 5),
                        new Routed(unfit, 6),
                        new Routed(good, 7)))
                .finish();

        assertThat(db.query("SELECT id FROM " + good)).isEqualTo("7");
        assertThat(pipeline.rejected)
                .zipSatisfy(
                        List.of(
                                ".missing does not exist",
                                "is null",
                                "no idea",
                                "1048576 characters",
                                "cannot be the name",
                                "no column named id"),
                        (error, text) -> assertThat(error).hasMessageContaining(text));
        assertThat(new String(pipeline.rejected.get(0).record(), UTF_8)).isEqualTo("{\"id\":1}");
    }

    @Test
    void badNamesDoNotBecomeQueries() throws Exception {
        Pipeline<Routed> pipeline = pipeline(Pipeline.ROOMY);
        String good = db.createTable(COLUMNS);

        pipeline.write(IntStream.range(0, 20_000)
                        .mapToObj(i -> new Routed(i % 2 == 0 ? "gone" : "gone" + i, i))
                        .toList())
                .write(List.of(new Routed(good, 1)))
                .finish();

        assertThat(pipeline.rejected).hasSize(20_000);
        assertThat(proxy.requests()).hasSizeLessThan(400);
        assertThat(db.queryLong("SELECT count() FROM " + good)).isOne();
    }

    @Test
    void aTableThatAppearsLaterIsFound() throws Exception {
        Pipeline<Routed> pipeline = pipeline(Pipeline.ROOMY).write(List.of(new Routed("late", 1)));
        db.execute("CREATE TABLE late " + COLUMNS);

        while (pipeline.buffers.all().isEmpty()) {
            Thread.sleep(100);
            pipeline.write(List.of(new Routed("late", 2)));
        }
        pipeline.finish();

        assertThat(db.query("SELECT id FROM late")).isEqualTo("2");
    }

    @Test
    void aTableDroppedUnderItsBatchMakesRowErrors() throws Exception {
        String table = db.createTable(COLUMNS);
        Pipeline<Routed> pipeline = pipeline(Pipeline.ROOMY).write(List.of(new Routed(table, 1), new Routed(table, 2)));

        db.execute("DROP TABLE " + table);
        pipeline.finish();

        assertThat(pipeline.rejected)
                .extracting(e -> new String(e.record(), UTF_8))
                .containsExactly("{\"id\":1}", "{\"id\":2}");
    }

    @Test
    void aMissingDatabaseFailsAtOnce() {
        assertThatThrownBy(() -> new Pipeline<>(
                        servers,
                        RecordMapping.of(Routed.class),
                        Pipeline.ROOMY,
                        buffers -> new TableRouter<>(
                                buffers, "nowhere", Routed::table, table -> Router.oneTable(buffers, table))))
                .hasMessageContaining("The database nowhere does not exist");
    }

    @Test
    void idleTablesAreReleasedAndComeBack() throws Exception {
        String table = db.createTable(COLUMNS);
        Pipeline<Routed> pipeline =
                pipeline(new BatchLimits(1, () -> 1 << 20, 60_000, 1)).write(List.of(new Routed(table, 1)));

        Await.until(() -> {
            pipeline.batcher.sealOverdue();
            return pipeline.buffers.all().isEmpty();
        });
        pipeline.write(List.of(new Routed(table, 2))).finish();

        assertThat(db.queryLong("SELECT sum(id) FROM " + table)).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void openBatchesAndKeptBuffersStayWithinOneBound(int openBatches) throws Exception {
        long limit = 16_000;
        List<String> tables =
                Stream.generate(() -> db.createTable(COLUMNS)).limit(12).toList();
        Pipeline<Routed> pipeline = pipeline(new BatchLimits(1_000_000, () -> limit, openBatches, 60_000, 60_000));

        // Each table is hot in its turn, then all are at once.
        for (int i = 0; i < 60_000; i++) {
            pipeline.batcher.write(new Routed(tables.get(i < 48_000 ? i / 4000 : i % 12), i));
            List<TableBuffer<Routed>> buffers = pipeline.buffers.all();
            assertThat(buffers.stream()
                            .filter(buffer -> !buffer.isEmpty())
                            .mapToLong(buffer -> buffer.encoder.bytes())
                            .sum())
                    .isLessThanOrEqualTo(openBatches * limit);
            assertThat(buffers.stream().mapToLong(buffer -> buffer.peakBytes).sum())
                    .isLessThanOrEqualTo((openBatches + 2) * limit);
        }
        pipeline.finish();

        assertThat(pipeline.sealed.stream().mapToInt(Pipeline.Sealed::rows).sum())
                .isEqualTo(60_000);
    }

    @Test
    void theLongestWaitingTableGetsTheRoom() throws Exception {
        String busy = db.createTable(COLUMNS);
        String quiet = db.createTable(COLUMNS);
        Pipeline<Routed> pipeline = pipeline(new BatchLimits(1000, () -> 1 << 20, 1, 60_000));

        pipeline.write(List.of(new Routed(busy, 1), new Routed(quiet, 1)));
        for (int round = 0; round < 2; round++) {
            Thread.sleep(5);
            pipeline.room = 1;
            pipeline.batcher.sealOverdue();
            pipeline.write(List.of(new Routed(busy, 2)));
        }

        assertThat(pipeline.sealed)
                .containsExactly(
                        new Pipeline.Sealed(busy, 0, 1, Trigger.TIME), new Pipeline.Sealed(quiet, 0, 1, Trigger.TIME));
    }
}
