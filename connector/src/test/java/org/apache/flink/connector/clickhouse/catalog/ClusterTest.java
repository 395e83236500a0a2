package org.apache.flink.connector.clickhouse.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.EmbeddedCluster;
import io.flinkhouse.testkit.EmbeddedZooKeeper;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.ObjectPath;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * The embedded server has no worker for distributed DDL, so a proxy runs each ON CLUSTER statement on every node in turn,
 * with one UUID for a new table, as that worker would.
 */
class ClusterTest {
    private static final String ON_CLUSTER = " ON CLUSTER 'main'";
    private static final String MACROS = "<default_replica_path>/tables/{uuid}</default_replica_path>";

    @AutoClose
    static final EmbeddedZooKeeper keeper = EmbeddedZooKeeper.start();

    @AutoClose
    static final EmbeddedClickHouse first = EmbeddedClickHouse.builder()
            .laggingReplicaIn(keeper)
            .configXml(MACROS)
            .start();

    @AutoClose
    static final EmbeddedClickHouse second = EmbeddedClickHouse.builder()
            .laggingReplicaIn(keeper)
            .configXml(MACROS)
            .start();

    private static String onEachNode(String statement) {
        if (!statement.contains(ON_CLUSTER)) {
            return statement;
        }
        // The server parses it as it was sent.
        first.execute("SELECT formatQuery($$" + statement + "$$)");
        String local = statement.replace(
                ON_CLUSTER, statement.startsWith("CREATE TABLE") ? " UUID '" + UUID.randomUUID() + "'" : "");
        // A replicated table's ALTER runs on one replica, and reaches the others through its log.
        Stream.of(first, second).limit(statement.startsWith("ALTER") ? 1 : 2).forEach(node -> node.execute(local));
        return "SELECT 1";
    }

    private static TableEnvironment catalog(TableEnvironment sql, String url, ClickHouseServer login, String more) {
        sql.executeSql(
                "CREATE CATALOG ch WITH ('type' = 'clickhouse', 'url' = '%s', 'username' = '%s', 'password' = '%s'%s)"
                        .formatted(url, login.username(), login.password(), more));
        sql.useCatalog("ch");
        return sql;
    }

    @Test
    void ddlReachesEveryNodeWithReplicatedEngines() throws Exception {
        try (FaultProxy proxy = FaultProxy.start(first)) {
            proxy.setRule(request -> Fault.pass().withStatement(ClusterTest::onEachNode));
            TableEnvironment sql = catalog(
                    Tables.batchEnv("table.rtas-ctas.atomicity-enabled", "true"),
                    proxy.url(),
                    first,
                    ", 'cluster' = 'main'");

            sql.executeSql("CREATE DATABASE shop");
            sql.executeSql("CREATE TABLE shop.draft (id INT PRIMARY KEY NOT ENFORCED)");
            sql.executeSql("CREATE TABLE shop.gone (id INT)");
            sql.executeSql("ALTER TABLE shop.draft RENAME TO shop.orders");
            sql.executeSql("ALTER TABLE shop.orders ADD note STRING");
            sql.executeSql("DROP TABLE shop.gone");
            sql.executeSql("CREATE TABLE shop.copied AS SELECT 1 AS id").await();
            if (!EnvironmentInformation.getVersion().startsWith("1.17")) {
                sql.executeSql("REPLACE TABLE shop.copied AS SELECT id FROM shop.copied")
                        .await();
            }

            assertThat(first.query("SELECT * FROM shop.copied")).isEqualTo("1");
            for (ClickHouseServer node : List.of(first, second)) {
                assertThat(
                                node.rows(
                                        "SELECT table, engine, total_replicas FROM system.replicas WHERE database = 'shop' ORDER BY table"))
                        .containsExactly("copied\tReplicatedMergeTree\t2", "orders\tReplicatedReplacingMergeTree\t2");
                Await.until(() -> node.query("DESCRIBE shop.orders").contains("note"));
            }
            sql.executeSql("DROP DATABASE shop CASCADE");
            assertThat(second.rows("SHOW DATABASES")).doesNotContain("shop");
        }
    }

    @Test
    void aReplicatedTableIsOverwrittenThroughItsLog() throws Exception {
        try (EmbeddedClickHouse sole =
                EmbeddedClickHouse.builder().soleReplicaIn(keeper).start()) {
            sole.execute("CREATE DATABASE logs");
            sole.execute(
                    "CREATE TABLE logs.t (p Int32, v Int32) ENGINE = ReplicatedMergeTree('/logs/t', '{replica}') PARTITION BY p ORDER BY v");
            sole.execute("INSERT INTO logs.t VALUES (1, 10), (2, 20)");
            TableEnvironment sql = catalog(Tables.batchEnv(), sole.url(), sole, "");

            for (int run = 0; run < 2; run++) {
                sql.executeSql("INSERT OVERWRITE logs.t VALUES (2, 21)").await();
            }
            assertThat(sole.rows("SELECT v FROM logs.t ORDER BY v")).containsExactly("10", "21");
            sql.executeSql(
                            "INSERT OVERWRITE logs.t /*+ OPTIONS('sink.overwrite-scope' = 'table') */ VALUES (3, 30), (3, 31)")
                    .await();
            sql.executeSql("DELETE FROM logs.t WHERE v = 31");

            assertThat(sole.rows("SELECT v FROM logs.t")).containsExactly("30");
            assertThat(sole.rows("SHOW TABLES FROM logs")).containsExactly("t");
        }
    }

    @Test
    void aDistributedTableIsNotEmptiedOrAltered() throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(1)) {
            ClickHouseServer node = cluster.servers().get(0);
            node.execute("CREATE DATABASE d");
            node.execute(
                    "CREATE TABLE d.part (id Int32, v UInt64) ENGINE = ReplacingMergeTree(v) PARTITION BY id ORDER BY id AS SELECT 1, 1");
            node.execute("CREATE TABLE d.whole AS d.part ENGINE = Distributed(" + cluster.name() + ", d, part, id)");
            TableEnvironment sql = catalog(Tables.batchEnv(), node.url(), node, "");

            assertThat(List.of(
                            "INSERT OVERWRITE d.whole VALUES (2)",
                            "DELETE FROM d.whole WHERE id = 1",
                            "ALTER TABLE d.whole ADD n INT"))
                    .allSatisfy(statement -> assertThat(Flink.failureOf(() -> sql.executeSql(statement)))
                            .contains("is a Distributed table"));
            assertThat(sql.getCatalog("ch").orElseThrow().listPartitions(new ObjectPath("d", "whole")))
                    .containsExactly(new CatalogPartitionSpec(Map.of("id", "1")));
        }
    }
}
