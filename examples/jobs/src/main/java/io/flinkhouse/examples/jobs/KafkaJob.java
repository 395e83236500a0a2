package io.flinkhouse.examples.jobs;

import com.clickhouse.data.ClickHouseFormat;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Copies JSON messages such as {@code {"id": 1, "name": "login"}} from Kafka to ClickHouse, exactly once, until it is
 * stopped. A message that does not fit the table goes to a dead-letter table.
 */
public final class KafkaJob {
    private KafkaJob() {}

    public static void main(String[] args) throws Exception {
        if (args.length < 2) {
            throw new IllegalArgumentException("Usage: KafkaJob BROKERS TOPIC [STAGING_PATH]");
        }
        Setup.sql("CREATE TABLE IF NOT EXISTS example_messages (id UInt64, name String) ENGINE = MergeTree ORDER BY id"
                + " SETTINGS non_replicated_deduplication_window = 10000");

        KafkaSource<String> source = KafkaSource.<String>builder()
                .setBootstrapServers(args[0])
                .setTopics(args[1])
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();

        StreamExecutionEnvironment env = Setup.environment();
        // Rows become visible when their checkpoint completes.
        env.enableCheckpointing(2_000);
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "Kafka")
                .uid("messages-source")
                .sinkTo(ClickHouseSink.textBuilder(ClickHouseFormat.JSONEachRow)
                        .setUrl(Setup.URL)
                        .setUsername(Setup.USER)
                        .setPassword(Setup.PASSWORD)
                        .setDatabase(Setup.DATABASE)
                        .setTable("example_messages")
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setStagingPath(Setup.stagingPath(args, 2))
                        .setDeadLetterTable("example_rejected_messages")
                        .build())
                .uid("messages-sink");
        env.execute("Kafka to ClickHouse");
    }
}
