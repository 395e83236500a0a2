package io.flinkhouse.examples.debezium;

import io.flinkhouse.examples.LocalFlink;
import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.ScratchDatabase;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Reads a file of Debezium events with Flink's own format, and keeps a ClickHouse table equal to the source table. With
 * Kafka, only the WITH clause of {@code changes} differs.
 */
public final class MirrorOrders {
    private MirrorOrders() {}

    public static void main(String[] args) throws Exception {
        try (ScratchDatabase database = new ScratchDatabase(ClickHouseServer.shared())) {
            ClickHouseServer server = database.inside();
            mirror(server);
            System.out.println(server.query("SELECT id, status, total FROM mirrored_orders FINAL ORDER BY id"
                    + " SETTINGS output_format_pretty_color = 0 FORMAT PrettyCompact"));
        }
        System.exit(0);
    }

    static void mirror(ClickHouseServer server) throws Exception {
        // The sink fills in version and is_deleted. An update of status moves the row, and the sink follows it.
        server.execute("""
                CREATE TABLE IF NOT EXISTS mirrored_orders (
                    id UInt32, status Enum8('new', 'paid', 'shipped'), total Decimal(9, 2),
                    version UInt64, is_deleted UInt8)
                ENGINE = ReplacingMergeTree(version, is_deleted) ORDER BY (status, id)""");

        TableEnvironment sql = StreamTableEnvironment.create(LocalFlink.create());
        sql.executeSql("""
                CREATE TABLE changes (id INT PRIMARY KEY NOT ENFORCED, status STRING, total DECIMAL(9, 2))
                WITH ('connector' = 'filesystem', 'path' = %s, 'format' = 'debezium-json')""".formatted(literal(
                MirrorOrders.class.getResource("orders.jsonl").toURI().getPath())));
        sql.executeSql("""
                CREATE TABLE orders (id INT PRIMARY KEY NOT ENFORCED, status STRING, total DECIMAL(9, 2))
                WITH ('connector' = 'clickhouse', 'url' = %s, 'username' = %s, 'password' = %s,
                      'database' = %s, 'table' = 'mirrored_orders')""".formatted(
                        literal(server.url()),
                        literal(server.username()),
                        literal(server.password()),
                        literal(server.query("SELECT currentDatabase() FORMAT TSVRaw"))));
        sql.executeSql("INSERT INTO orders SELECT * FROM changes").await();
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
