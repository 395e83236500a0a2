package org.apache.flink.connector.clickhouse.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.testkit.TestDatabase;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.clickhouse.options.SourceOptions;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static final AtomicInteger FAILURES_LEFT = new AtomicInteger();

    public enum Level {
        LOW,
        HIGH
    }

    public static class Line {
        public short n;
        public BigDecimal price;
    }

    public static class Order {
        public long orderId;
        public Integer missing;
        public Level level;
        public LocalDateTime placed;
        public Line[] lines;
        public int[] sizes;
    }

    private static <T> ClickHouseSourceBuilder<T> at(ClickHouseSourceBuilder<T> builder, String table) {
        return builder.setUrl(db.url())
                .setUsername(db.username())
                .setPassword(db.password())
                .setDatabase(db.name())
                .setTable(table);
    }

    private static <T> List<T> read(ClickHouseSourceBuilder<T> builder) throws Exception {
        return Flink.env()
                .fromSource(builder.build(), WatermarkStrategy.noWatermarks(), "rows")
                .executeAndCollect(10);
    }

    @Test
    void readsPojosRowsTuplesAndRowData() throws Exception {
        String table = db.createTable("""
                (order_id UInt64, missing Nullable(Int8), level Enum8('LOW' = 1, 'HIGH' = 2), placed DateTime('Asia/Tokyo'),
                lines Array(Tuple(price Decimal(9, 2), n UInt8)), sizes Array(UInt8)) ENGINE = MergeTree ORDER BY order_id""");
        db.execute("INSERT INTO " + table
                + " VALUES (1, NULL, 'HIGH', '2024-01-01 09:00:00', [(1.5, 200)], [3]), (2, 1, 'LOW', 0, [], [])");

        Order order = read(at(ClickHouseSource.builder(Order.class), table).setFilter("level = 'HIGH'"))
                .get(0);
        assertThat(Arrays.<Object>asList(
                        order.orderId,
                        order.missing,
                        order.level,
                        order.placed,
                        order.lines[0].n,
                        order.lines[0].price,
                        order.sizes[0]))
                .containsExactly(
                        1L,
                        null,
                        Level.HIGH,
                        LocalDateTime.parse("2024-01-01T09:00"),
                        (short) 200,
                        new BigDecimal("1.50"),
                        3);

        TypeInformation<Row> rows =
                Types.ROW_NAMED(new String[] {"level", "sizes"}, Types.STRING, Types.LIST(Types.LONG));
        assertThat(read(at(ClickHouseSource.builder(rows), table)))
                .extracting(row -> row.getField("sizes"))
                .containsExactly(List.of(3L), List.of());

        String pairs = db.createTable("(a String, b Map(String, Int8)) ENGINE = Memory AS SELECT 'x', map('k', 1)");
        TypeInformation<Tuple2<String, Map<String, Integer>>> tuples =
                Types.TUPLE(Types.STRING, Types.MAP(Types.STRING, Types.INT));
        assertThat(read(at(ClickHouseSource.builder(tuples), pairs))).containsExactly(Tuple2.of("x", Map.of("k", 1)));

        RowType type = (RowType)
                DataTypes.ROW(DataTypes.FIELD("a", DataTypes.STRING())).getLogicalType();
        assertThat(read(at(ClickHouseSource.builder(InternalTypeInfo.of(type)), pairs))
                        .get(0)
                        .getString(0))
                .hasToString("x");
    }

    public static final class Name {
        final String first;
        final String last;

        public Name(String last, String first) {
            this.first = first;
            this.last = last;
        }
    }

    @Test
    void fieldsGetTheirOwnColumnsWhateverTheConstructorsOrder() throws Exception {
        String table = db.createTable("(first String, last String) ENGINE = Memory AS SELECT 'f', 'l'");

        List<String> names = Flink.env()
                .fromSource(
                        at(ClickHouseSource.builder(Name.class), table).build(),
                        WatermarkStrategy.noWatermarks(),
                        "names")
                .map(name -> name.first + name.last)
                .executeAndCollect(10);

        assertThat(names).containsExactly("fl");
    }

    @Test
    void saysWhatIsWrongAtStart() {
        String table = db.createTable("(order_id String) ENGINE = Memory");

        assertThat(Flink.failureOf(() -> read(at(ClickHouseSource.builder(Order.class), table))))
                .contains("field orderId: String cannot be read as long", "field level: it matches no column");
        assertThat(Flink.failureOf(() -> read(at(ClickHouseSource.builder(Order.class), "absent"))))
                .contains("absent does not exist");
        assertThatThrownBy(() ->
                        ClickHouseSource.builder(Order.class).setUrl(db.url()).build())
                .hasMessageContaining("table is not set");
    }

    /** Slow until it has failed often enough, each time right after a checkpoint in the middle of a split. */
    private static final class Stumbling implements MapFunction<Row, Long>, CheckpointListener {
        private static final long serialVersionUID = 1L;

        private int seen;
        private boolean due;

        @Override
        public Long map(Row row) throws InterruptedException {
            if (due && FAILURES_LEFT.getAndDecrement() > 0) {
                throw new IllegalStateException("A planned failure.");
            }
            if (++seen % 50 == 0 && FAILURES_LEFT.get() > 0) {
                Thread.sleep(2);
            }
            return row.getFieldAs(0);
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            due = seen > 0;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"k", "tuple()"})
    void failoversNeitherLoseNorRepeatRows(String key) throws Exception {
        String table = db.createTable("(n Int64, k Int32) ENGINE = MergeTree ORDER BY " + key);
        for (int part = 0; part < 4; part++) {
            db.execute("INSERT INTO " + table + " SELECT number, number % 1000 FROM numbers(200000) WHERE number % 4 = "
                    + part);
        }
        FAILURES_LEFT.set(3);
        ClickHouseSource<Row> source = at(
                        ClickHouseSource.builder(Types.ROW_NAMED(new String[] {"n"}, Types.LONG)), table)
                .set(SourceOptions.SPLIT_ROWS, 60_000L)
                .build();
        LongStream.Builder read = LongStream.builder();

        // The collecting sink hands over only what a checkpoint has covered.
        try (CloseableIterator<Long> rows = Flink.recoveringEnv(
                        "parallelism.default", "2", "collect-sink.batch-size.max", "16mb")
                .fromSource(source, WatermarkStrategy.noWatermarks(), "rows")
                .map(new Stumbling())
                .executeAndCollect()) {
            read.add(rows.next());
            db.execute("OPTIMIZE TABLE " + table + " FINAL");
            rows.forEachRemaining(read::add);
        }

        assertThat(FAILURES_LEFT).hasValueLessThanOrEqualTo(0);
        assertThat(Arrays.mismatch(
                        read.build().sorted().toArray(),
                        LongStream.range(0, 200_000).toArray()))
                .isEqualTo(-1);
    }
}
