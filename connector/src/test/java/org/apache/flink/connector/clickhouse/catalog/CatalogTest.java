package org.apache.flink.connector.clickhouse.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flinkhouse.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Results;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private final TableEnvironment sql = Results.inCatalog(Tables.env(), db);

    @Test
    void showsTypesCommentsAndKeysButNoSecret() throws Exception {
        db.execute("""
                CREATE TABLE described (id UInt32 COMMENT 'who', at DateTime64(3, 'UTC'), note Nullable(String), s AggregateFunction(sum, Int8))
                ENGINE = ReplacingMergeTree ORDER BY id COMMENT 'people'""");
        db.execute("CREATE TABLE repeats (id UInt32) ENGINE = MergeTree ORDER BY id");

        assertThat(sql.listDatabases()).contains(db.name());
        assertThat(sql.listTables()).contains("described", "repeats");
        assertThat(Results.lines(sql, "SHOW CREATE TABLE described").get(0))
                .contains(
                        "`id` BIGINT NOT NULL",
                        "`at` TIMESTAMP(3) WITH LOCAL TIME ZONE NOT NULL",
                        "PRIMARY KEY (`id`)",
                        "'people'")
                .doesNotContain(db.password() + "'", "password", "`s`");
        assertThat(sql.from("described")
                        .getResolvedSchema()
                        .getColumn("id")
                        .orElseThrow()
                        .getComment())
                .contains("who");
        assertThat(sql.from("repeats").getResolvedSchema().getPrimaryKey()).isEmpty();
    }

    @Test
    void insertsAroundDefaultAndMaterializedColumns() throws Exception {
        db.execute(
                "CREATE TABLE filled (id Int32, twice Int64 MATERIALIZED id * 2, note String DEFAULT 'none', next Int64 ALIAS id + 1) ENGINE = MergeTree ORDER BY id");

        sql.executeSql("INSERT INTO filled VALUES (1, 'a')").await();
        sql.executeSql("INSERT INTO filled (id) VALUES (2)").await();

        assertThat(Results.lines(sql, "SELECT * FROM filled")).containsExactly("1, 2, a, 2", "2, 4, none, 3");
        assertThat(Results.lines(sql, "SELECT note, `next` FROM filled WHERE twice > 2"))
                .containsExactly("none, 3");
        assertThat(Results.lines(sql, "SELECT note FROM filled /*+ OPTIONS('scan.final' = 'false') */ WHERE id = 1"))
                .containsExactly("a");
    }

    @Test
    void aTableWithAPrimaryKeyTakesAChangelog() throws Exception {
        sql.executeSql("CREATE TABLE totals (word STRING, n BIGINT, PRIMARY KEY (word) NOT ENFORCED)");

        sql.executeSql(
                        "INSERT INTO totals SELECT w, COUNT(*) FROM (VALUES ('a'), ('b'), ('b'), ('c'), ('c'), ('c')) AS v (w) GROUP BY w HAVING COUNT(*) < 3")
                .await();
        sql.executeSql("INSERT INTO totals VALUES ('a', 9)").await();

        assertThat(db.query(
                        "SELECT engine_full FROM system.tables WHERE database = currentDatabase() AND name = 'totals'"))
                .contains("ReplacingMergeTree(_version, _is_deleted)", "non_replicated_deduplication_window = 10000");
        assertThat(Results.lines(sql, "SELECT * FROM totals")).containsExactly("a, 9", "b, 2");
        sql.executeSql("CREATE TABLE alike LIKE totals");
        assertThat(db.query("SHOW CREATE TABLE alike"))
                .isEqualTo(db.query("SHOW CREATE TABLE totals").replace("totals", "alike"));
    }

    @Test
    void createsAsSelectRenamesAndDrops() throws Exception {
        sql.executeSql("""
                CREATE TABLE copied WITH ('order-by' = 'id, lower(name)', 'partition-by' = 'id % 2')
                AS SELECT * FROM (VALUES (1, 'a', ARRAY[1.5])) AS v (id, name, prices)""").await();
        sql.executeSql("ALTER TABLE copied RENAME TO moved");

        assertThat(
                        db.query(
                                "SELECT engine, sorting_key, partition_key FROM system.tables WHERE database = currentDatabase() AND name = 'moved'"))
                .contains("MergeTree\tid, lower(name)\t", "id % 2");
        assertThat(Results.lines(sql, "SELECT * FROM moved")).containsExactly("1, a, [1.5]");
        sql.executeSql("CREATE TABLE IF NOT EXISTS moved (other INT)");
        sql.executeSql("DROP TABLE moved");
        sql.executeSql("DROP TABLE IF EXISTS moved");
        assertThat(sql.listTables()).doesNotContain("moved", "copied");
    }

    @Test
    void theSinkFillsInTheVersionOfAnyReplacingTable() throws Exception {
        db.execute(
                "CREATE TABLE orders (id Int32, status String, version UInt64, is_deleted UInt8) ENGINE = ReplacingMergeTree(version, is_deleted) ORDER BY id");

        sql.executeSql("INSERT INTO orders VALUES (1, 'open'), (2, 'open')").await();
        sql.executeSql("INSERT INTO orders (id, status) VALUES (1, 'paid')").await();
        Results.inCatalog(Tables.env(), db, "'writable-versions' = 'true'")
                .executeSql("INSERT INTO orders VALUES (2, 'stale', 1, CAST(0 AS SMALLINT))")
                .await();

        assertThat(Results.lines(sql, "SELECT id, status, is_deleted FROM orders WHERE version > 1"))
                .containsExactly("1, paid, 0", "2, open, 0");
        Results.inCatalog(Tables.batchEnv(), db).executeSql("DELETE FROM orders WHERE status = 'paid' AND version > 1");
        assertThat(db.rows("SELECT id FROM orders FINAL")).containsExactly("2");
        sql.executeSql("INSERT OVERWRITE orders SELECT id + 1, status FROM orders")
                .await();
        assertThat(db.rows("SELECT id FROM orders WHERE version > 1")).containsExactly("3");
        sql.executeSql("CREATE TABLE more_orders LIKE orders");
        assertThat(sql.from("more_orders").getResolvedSchema())
                .isEqualTo(sql.from("orders").getResolvedSchema());
    }

    @Test
    void aVersionThatTheStatementDeclaresIsTheUsers() throws Exception {
        sql.executeSql(
                "CREATE TABLE logged (id INT PRIMARY KEY NOT ENFORCED, lsn BIGINT NOT NULL COMMENT 'log') WITH ('engine' = 'ReplacingMergeTree(lsn)')");

        sql.executeSql("INSERT INTO logged VALUES (1, 7), (1, 5)").await();

        assertThat(Results.lines(sql, "SELECT * FROM logged")).containsExactly("1, 7");
        assertThat(sql.from("logged")
                        .getResolvedSchema()
                        .getColumn("lsn")
                        .orElseThrow()
                        .getComment())
                .contains("log");
    }

    @Test
    void createAsFromChangesNeedsAKeyAndLeavesNothing() throws Exception {
        String query = " AS SELECT w, COUNT(*) AS n FROM (VALUES ('a'), ('a'), ('b')) AS v (w) GROUP BY w";

        assertThat(Flink.failureOf(() -> sql.executeSql("CREATE TABLE counted" + query)))
                .contains("(PRIMARY KEY (...) NOT ENFORCED) AS");
        assertThat(sql.listTables()).doesNotContain("counted");

        assumeTrue(!EnvironmentInformation.getVersion().startsWith("1."), "The clause came with Flink 2.0.");
        sql.executeSql("CREATE TABLE counted (PRIMARY KEY (w) NOT ENFORCED)" + query)
                .await();
        assertThat(Results.lines(sql, "SELECT * FROM counted")).containsExactly("a, 2", "b, 1");
    }

    @Test
    void aTemporaryTableLikeTheCatalogsBorrowsItsConnection() throws Exception {
        db.execute("CREATE TABLE lent (id Int32) ENGINE = MergeTree ORDER BY id");
        String like = "CREATE TEMPORARY TABLE default_catalog.default_database.%s LIKE lent";
        sql.executeSql(like.formatted("borrowing (twice AS id * 2)"));
        sql.executeSql(like.formatted("own WITH ('url' = '%s', 'username' = '%s', 'password' = '%s')"
                .formatted(db.url(), db.username(), db.password())));
        sql.executeSql(
                like.formatted("stranger WITH ('url' = '%s', 'username' = '%s')".formatted(db.url(), db.username())));
        sql.useCatalog("default_catalog");

        sql.executeSql("INSERT INTO borrowing VALUES (2)").await();

        assertThat(Results.lines(sql, "SELECT twice FROM borrowing UNION ALL SELECT id FROM own"))
                .containsExactlyInAnyOrder("4", "2");
        assertThat(Flink.failureOf(() -> Results.rows(sql, "SELECT * FROM stranger")))
                .contains("refused the login");
        sql.executeSql("DROP CATALOG ch");
        assertThat(Flink.failureOf(() -> sql.explainSql("SELECT * FROM borrowing")))
                .contains("closed now");
    }

    @Test
    void createsAndAltersATtlAndSettings() {
        sql.executeSql(
                "CREATE TABLE aging (d DATE NOT NULL) WITH ('ttl' = 'toDate(d) + INTERVAL 30 DAY', 'settings.index_granularity' = '128', 'settings.storage_policy' = 'default')");
        sql.executeSql("CREATE TABLE aging_too LIKE aging");
        assertThat(db.query("SHOW CREATE TABLE aging_too"))
                .contains("TTL toDate(d) + toIntervalDay(30)", "index_granularity = 128", "storage_policy");

        sql.executeSql(
                "ALTER TABLE aging SET ('ttl' = 'toDate(d) + INTERVAL 1 YEAR', 'settings.ttl_only_drop_parts' = '1')");
        assertThat(db.query("SHOW CREATE TABLE aging")).contains("toIntervalYear(1)", "ttl_only_drop_parts = 1");
        sql.executeSql("ALTER TABLE aging RESET ('ttl', 'settings.ttl_only_drop_parts')");
        assertThat(db.query("SHOW CREATE TABLE aging")).doesNotContain("TTL", "ttl_only");
    }

    @Test
    void addsRenamesWidensAndDropsColumns() throws Exception {
        db.execute("""
                CREATE TABLE altered (id Int32, n Int16 DEFAULT 7, s LowCardinality(String), z DateTime64(0, 'Asia/Tokyo'), gone Int8)
                ENGINE = MergeTree ORDER BY id AS SELECT 1, 300, 'a', '2290-01-01 00:00:00', 0""");

        for (String change : List.of(
                "ADD (added DECIMAL(5, 2) COMMENT 'it''s' AFTER id)",
                "RENAME s TO name",
                "MODIFY (n BIGINT FIRST, name STRING, z TIMESTAMP_LTZ(3) NOT NULL COMMENT 'when')",
                "DROP gone")) {
            sql.executeSql("ALTER TABLE altered " + change);
        }
        for (String change : List.of(
                "MODIFY n TINYINT", "MODIFY name STRING NOT NULL", "MODIFY z TIMESTAMP_LTZ(9)", "MODIFY name INT")) {
            assertThat(Flink.failureOf(() -> sql.executeSql("ALTER TABLE altered " + change)))
                    .contains("can only be widened");
        }

        assertThat(db.query(
                                "SELECT name, type, default_expression, comment FROM system.columns WHERE database = currentDatabase() AND table = 'altered' FORMAT TSVRaw")
                        .lines()
                        .map(String::strip))
                .containsExactly(
                        "n\tInt64\t7",
                        "id\tInt32",
                        "added\tNullable(Decimal(5, 2))\t\tit's",
                        "name\tLowCardinality(Nullable(String))",
                        "z\tDateTime64(3, 'Asia/Tokyo')\t\twhen");
        assertThat(Results.lines(sql, "SELECT * FROM altered"))
                .containsExactly("300, 1, null, a, 2289-12-31T15:00:00Z");
    }

    @Test
    void showsAndDropsPartitions() throws Exception {
        Tables.assumeFlink118();
        sql.executeSql("CREATE TABLE parted (d DATE, c STRING, v INT) PARTITIONED BY (d, c)");
        sql.executeSql(
                        "INSERT INTO parted VALUES (DATE '2026-01-02', 'b', 1), (DATE '2026-01-01', 'a', 2), (DATE '2026-01-01', CAST(NULL AS STRING), 3)")
                .await();
        db.execute(
                "CREATE TABLE monthly (d Date) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY d AS SELECT '2026-01-02'");

        assertThat(Results.lines(sql, "SHOW PARTITIONS parted"))
                .containsExactly("d=2026-01-01/c=a", "d=2026-01-01/c=NULL", "d=2026-01-02/c=b");
        assertThat(Results.lines(sql, "SHOW PARTITIONS parted PARTITION (c = 'b')"))
                .containsExactly("d=2026-01-02/c=b");
        assertThat(Results.lines(sql, "SHOW PARTITIONS monthly")).containsExactly("toYYYYMM(d)=202601");
        sql.executeSql("ALTER TABLE parted DROP PARTITION (d = '2026-01-01', c = 'a')");
        assertThat(Results.lines(
                        Results.inCatalog(Tables.batchEnv(), db), "SELECT v FROM parted WHERE d = DATE '2026-01-01'"))
                .containsExactly("3");
    }

    @Test
    void namesAndCommentsStayText() throws Exception {
        String database = "`" + db.name() + " é'; --`";
        String table = database + ".`a``b.c\\`";
        sql.executeSql("CREATE DATABASE " + database + " COMMENT 'it''s'");
        sql.executeSql("CREATE TABLE " + table
                + " (`x``) y` INT COMMENT 'x'') \\', PRIMARY KEY (`x``) y`) NOT ENFORCED) COMMENT '''; --'");
        sql.executeSql("INSERT INTO " + table + " VALUES (1), (2)").await();

        assertThat(Results.lines(sql, "SELECT * FROM " + table + " WHERE `x``) y` > 1"))
                .containsExactly("2");
        assertThat(sql.from(table)
                        .getResolvedSchema()
                        .getColumn(0)
                        .orElseThrow()
                        .getComment())
                .contains("x') \\");
        assertThat(Flink.failureOf(() -> sql.executeSql("DROP DATABASE " + database)))
                .contains("not empty");
        sql.executeSql("DROP DATABASE " + database + " CASCADE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            (id INT) WITH ('order-by' = 'id) TTL (now()')                           | closes a bracket
            (id INT) WITH ('order-by' = 'id TTL now()')                             | Syntax error
            (id INT) WITH ('engine' = 'MergeTree TTL now()')                        | no further clause
            (d DATE NOT NULL) WITH ('ttl' = 'd SETTINGS a = 1')                     | no further clause
            (id INT) WITH ('settings.a = 1, b' = '2')                               | names no setting
            (id INT) WITH ('sink.parallelism' = '2')                                | cannot keep the options [sink.parallelism]
            (id INT) WITH ('connector' = 'datagen')                                 | another connector
            (id INT, next_id AS id + 1)                                             | computed
            (id INT PRIMARY KEY NOT ENFORCED) WITH ('engine' = 'MergeTree')         | keeps a primary key unique
            (id INT PRIMARY KEY NOT ENFORCED, n INT NOT NULL) WITH ('order-by' = 'n') | must list all
            """)
    void refusesWhatItCannotCreateAsAsked(String definition, String message) {
        assertThat(Flink.failureOf(() -> sql.executeSql("CREATE TABLE refused " + definition)))
                .contains(message);
        assertThat(sql.listTables()).doesNotContain("refused");
    }

    @Test
    void aCatalogThatCannotOpenShowsNoSecret() {
        String url = "'url' = '" + db.url() + "', ";
        String login = url + "'username' = '" + db.username() + "', 'password' = ";
        Map<String, String> messages = Map.of(
                login + "'" + db.password()
                                + "', 'default-database' = 'absent', 'clickhouse.server.log_comment' = 'hunter2'",
                        "absent does not exist",
                login + "'hunter2'", "refused the login",
                url + "'pasword' = 'hunter2'", "pasword",
                "'url' = '" + db.url().replace("//", "//me:hunter2@") + "'", "holds credentials");

        messages.forEach((options, message) -> assertThat(Flink.failureOf(
                        () -> sql.executeSql("CREATE CATALOG bad WITH ('type' = 'clickhouse', " + options + ")")))
                .contains(message)
                .doesNotContain("hunter2"));
    }

    @Test
    void aHintCannotSendThePasswordElsewhere() {
        db.execute("CREATE TABLE hinted (id Int32) ENGINE = Memory");

        assertThat(Flink.failureOf(
                        () -> sql.explainSql("SELECT * FROM hinted /*+ OPTIONS('url' = '" + db.url() + "') */")))
                .contains("cannot set url")
                .doesNotContain("'password'");
    }
}
