package io.flinkhouse.examples.catalog;

import io.flinkhouse.examples.LocalFlink;
import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.ScratchDatabase;
import java.util.Map;
import org.apache.flink.connector.clickhouse.catalog.ClickHouseCatalog;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Scans purchases, looks up each one's customer, and keeps the totals in a table that Flink creates. */
public final class RevenueByCountry {
    private RevenueByCountry() {}

    public static void main(String[] args) throws Exception {
        try (ScratchDatabase database = new ScratchDatabase(ClickHouseServer.shared())) {
            run(database.inside()).executeSql("SELECT * FROM revenue").print();
        }
        System.exit(0);
    }

    static TableEnvironment run(ClickHouseServer server) throws Exception {
        server.execute("""
                CREATE TABLE customers (id UInt32, country String) ENGINE = ReplacingMergeTree ORDER BY id
                AS SELECT number, ['DE', 'IN', 'US'][number % 3 + 1] FROM numbers(30)""");
        server.execute("""
                CREATE TABLE purchases (customer UInt32, total Decimal(9, 2), paid Bool) ENGINE = MergeTree ORDER BY customer
                AS SELECT number % 30, number % 3 + 1, number < 900 FROM numbers(1000)""");

        // In SQL alone: CREATE CATALOG ch WITH ('type' = 'clickhouse', 'url' = ..., 'username' = ..., 'password' = ...)
        TableEnvironment sql = StreamTableEnvironment.create(LocalFlink.create());
        sql.registerCatalog(
                "ch",
                new ClickHouseCatalog(
                        "ch",
                        Map.of(
                                "url", server.url(),
                                "username", server.username(),
                                "password", server.password(),
                                "default-database", server.query("SELECT currentDatabase() FORMAT TSVRaw"))));
        sql.useCatalog("ch");

        sql.executeSql("CREATE TABLE revenue (country STRING PRIMARY KEY NOT ENFORCED, total DECIMAL(38, 2))");
        sql.executeSql("""
                INSERT INTO revenue
                SELECT c.country, SUM(p.total)
                FROM (SELECT *, PROCTIME() AS seen FROM purchases WHERE paid) AS p
                JOIN customers FOR SYSTEM_TIME AS OF p.seen AS c ON p.customer = c.id
                GROUP BY c.country""").await();
        return sql;
    }
}
