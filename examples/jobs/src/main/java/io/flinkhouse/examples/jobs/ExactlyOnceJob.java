package io.flinkhouse.examples.jobs;

import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Writes each order exactly once. One in a thousand has a quantity that its column cannot hold, and goes to a
 * dead-letter table instead. The argument is a staging directory that every TaskManager reaches.
 */
public final class ExactlyOnceJob {
    private ExactlyOnceJob() {}

    public static class Order {
        public long id;
        public int quantity;
    }

    public static void main(String[] args) throws Exception {
        // The window lets the server recognise a batch that is sent again after a failure.
        Setup.sql("CREATE TABLE IF NOT EXISTS example_orders (id UInt64, quantity UInt8) ENGINE = MergeTree ORDER BY id"
                + " SETTINGS non_replicated_deduplication_window = 10000");

        StreamExecutionEnvironment env = Setup.environment();
        env.enableCheckpointing(1_000);
        env.fromSequence(1, 10_000)
                .map(ExactlyOnceJob::madeUpOrder)
                .sinkTo(ClickHouseSink.builder(Order.class)
                        .setUrl(Setup.URL)
                        .setUsername(Setup.USER)
                        .setPassword(Setup.PASSWORD)
                        .setDatabase(Setup.DATABASE)
                        .setTable("example_orders")
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setStagingPath(Setup.stagingPath(args, 0))
                        .setDeadLetterTable("example_rejected_orders")
                        .build())
                .uid("orders-sink");
        env.execute("Orders");

        Setup.sql("SELECT count() AS orders, uniqExact(id) AS ids FROM example_orders FORMAT TSKV");
        Setup.sql("SELECT count() AS rejected, any(message) AS why FROM example_rejected_orders FORMAT TSKV");
    }

    private static Order madeUpOrder(long id) {
        Order order = new Order();
        order.id = id;
        order.quantity = id % 1000 == 0 ? 300 : 1;
        return order;
    }
}
