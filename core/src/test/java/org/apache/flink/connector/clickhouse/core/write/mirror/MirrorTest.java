package org.apache.flink.connector.clickhouse.core.write.mirror;

import static org.apache.flink.connector.clickhouse.core.write.mirror.Events.required;
import static org.apache.flink.connector.clickhouse.core.write.mirror.Events.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteStreams;
import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.EmbeddedZooKeeper;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.connector.clickhouse.core.codec.writer.Placeholder;
import org.apache.flink.connector.clickhouse.core.server.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.server.schema.SharedAnswers;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.core.server.schema.TableSchema;
import org.apache.flink.connector.clickhouse.core.sql.Sql;
import org.apache.flink.connector.clickhouse.core.write.alter.TableChange;
import org.apache.flink.connector.clickhouse.core.write.route.Pipeline;
import org.apache.flink.connector.clickhouse.core.write.route.Servers;
import org.apache.flink.connector.clickhouse.exception.RowException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MirrorTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static final String INT = type("int32");
    private static final String TEXT = type("string");
    private static final String DATE = type("int32", "'name':'io.debezium.time.Date'");

    private MirrorRules rules = new MirrorRules(db.name(), "{table}");
    private final List<Events.Event> log = new ArrayList<>();

    /** Mirrors the events since the last call as a new job, and returns the messages of its dead letters. */
    private List<String> run(Events.Event... more) throws Exception {
        log.addAll(List.of(more));
        try (MirrorJob job = new MirrorJob(db, rules)) {
            job.read(log).checkpoint();
            log.clear();
            return job.rejected.stream().map(RowException::getMessage).toList();
        }
    }

    private static List<String> rows(String table) {
        return db
                .rows("SELECT * EXCEPT ('^_(version|is_deleted|source_position)$') FROM " + Sql.identifier(table)
                        + " FINAL ORDER BY 1")
                .stream()
                .map(row -> row.replace('\t', ' '))
                .toList();
    }

    private static String columns(String table) {
        return String.join(
                ", ",
                db.rows(
                        "SELECT name || ' ' || type FROM system.columns WHERE database = currentDatabase() AND table = '"
                                + table
                                + "' AND name NOT IN ('_version', '_is_deleted', '_source_position') ORDER BY position FORMAT TSVRaw"));
    }

    @Test
    void typesFollowTheSource() throws Exception {
        Events source = new Events(
                "types",
                "id",
                required("int64"),
                "price",
                type(
                        "bytes",
                        "'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2','connect.decimal.precision':'9'}"),
                "ratio",
                type("struct", "'name':'io.debezium.data.VariableScaleDecimal'"),
                "big",
                type("int64", "'parameters':{'__debezium.source.column.type':'BIGINT UNSIGNED'}"),
                "day",
                DATE,
                "clock",
                type("int64", "'name':'io.debezium.time.MicroTime'"),
                "local",
                type("int64", "'name':'io.debezium.time.MicroTimestamp'"),
                "moment",
                type("string", "'name':'io.debezium.time.ZonedTimestamp'"),
                "token",
                type("string", "'name':'io.debezium.data.Uuid'"),
                "doc",
                type("string", "'name':'io.debezium.data.Json'"),
                "mood",
                type("string", "'name':'io.debezium.data.Enum'"),
                "tags",
                type("string", "'name':'io.debezium.data.EnumSet'"),
                "days",
                type("array", "'items':{" + DATE + "}"),
                "blob",
                type("bytes"),
                "real",
                type("float"),
                "point",
                type("struct", "'fields':[{'type':'double','field':'x'},{'type':'double','field':'y'}]"),
                "attributes",
                type("map", "'keys':{'type':'string'},'values':{'type':'string','optional':true}"));

        assertThat(run(
                        source.insert(
                                1,
                                "'/B4='",
                                "{'scale':3,'value':'BNI='}",
                                -1,
                                -1,
                                86_399_999_999L,
                                -1,
                                "'2024-03-31T02:30:00.000001+02:00'",
                                "'00000000-0000-0000-0000-000000000001'",
                                "'[1, null]'",
                                "'ok'",
                                "'a,b'",
                                "[1,null]",
                                "'YWI='",
                                "'NaN'",
                                "{'x':-0.0,'y':1.5}",
                                "{'k':null}"),
                        source.insert(2)))
                .isEmpty();

        assertThat(columns("types").replace("\n", "").replaceAll("\\( +", "(").replaceAll(" +", " "))
                .startsWith(
                        "id Int64, price Nullable(Decimal(9, 2)), ratio Nullable(Decimal(76, 38)), big Nullable(UInt64),"
                                + " day Nullable(Date32), clock Nullable(Time64(6)), local Nullable(DateTime64(6, 'UTC')),"
                                + " moment Nullable(DateTime64(6, 'UTC')), token Nullable(UUID), doc Nullable(String),"
                                + " mood LowCardinality(Nullable(String)), tags Array(LowCardinality(String)),"
                                + " days Array(Nullable(Date32)), blob Nullable(String), real Nullable(Float32), point Tuple(");
        assertThat(rows("types"))
                .containsExactly(
                        "1 -9.94 1.234 18446744073709551615 1969-12-31 23:59:59.999999 1969-12-31 23:59:59.999999"
                                + " 2024-03-31 00:30:00.000001 00000000-0000-0000-0000-000000000001 [1, null] ok ['a','b']"
                                + " ['1970-01-02',NULL] ab nan (-0,1.5) {'k':NULL}",
                        "2 \\N \\N \\N \\N \\N \\N \\N \\N \\N \\N [] [] \\N \\N (NULL,NULL) {}");
    }

    @Test
    void aDateBeyondTheCalendarIsARowErrorUnlessClamped() throws Exception {
        Events source = new Events(
                "far",
                "id",
                required("int32"),
                "day",
                DATE,
                "local",
                type("int64", "'name':'io.debezium.time.MicroTimestamp'"),
                "moment",
                type("string", "'name':'io.debezium.time.ZonedTimestamp'"));
        Events.Event[] events = {
            source.insert(1, 2_932_896),
            source.insert(2, null, 9_223_372_036_825_200_000L),
            source.insert(3, null, null, "'-infinity'")
        };

        assertThat(run(events)).hasSize(3).first().asString().contains("9999-12-31", "column day");
        assertThat(rows("far")).isEmpty();

        rules.writing(false, true);
        assertThat(run(events)).isEmpty();
        assertThat(rows("far"))
                .containsExactly(
                        "1 2299-12-31 \\N \\N",
                        "2 \\N 2299-12-31 23:59:59.999999 \\N",
                        "3 \\N \\N 1900-01-01 00:00:00.000000");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void columnsAreAddedWidenedRenamedAndKept(boolean exactlyOnce) throws Exception {
        rules.writing(exactlyOnce, false);
        String table = "evolving_" + exactlyOnce;
        Events source = new Events(
                table, "id", required("int32"), "name", TEXT, "code", required("int32"), "old", INT, "seen", DATE);
        log.add(source.insert(1, "'a'", 7, 1, 1));
        source.rename("name", "title");
        source.columns.put("code", TEXT);
        source.columns.put("seen", type("int64", "'name':'io.debezium.time.Timestamp'"));
        source.columns.remove("old");
        source.columns.put("state", type("string", "'default':'new'"));
        log.add(source.insert(2, "'b'", "'x'", 1000, null));
        source.columns.put("old", TEXT);
        log.add(source.insert(3, "'c'", null, null, "'paid'", "'again'"));
        List<Events.Event> all = List.copyOf(log);

        for (int replays = 0; replays < 2; replays++) {
            assertThat(run()).isEmpty();
            assertThat(columns(table))
                    .isEqualTo("id Int32, title Nullable(String), code Nullable(String), old_dropped Nullable(Int32),"
                            + " seen Nullable(DateTime64(3, 'UTC')), state Nullable(String), old Nullable(String)");
            assertThat(rows(table))
                    .containsExactly(
                            "1 a 7 1 1970-01-02 00:00:00.000 new \\N",
                            "2 b x \\N 1970-01-01 00:00:01.000 \\N \\N",
                            "3 c \\N \\N \\N paid again");
            log.addAll(all);
        }
    }

    @Test
    void aKeyIsWidenedByACopyAndRenamedByAnAlias() throws Exception {
        Events source = new Events("keys", "id", required("int32"), "name", TEXT);
        log.addAll(List.of(source.insert(1, "'a'"), source.insert(2, "'b'"), source.delete(2)));
        source.rename("id", "number");
        log.add(source.insert(3, "'c'"));
        source.columns.put("number", required("int64"));

        assertThat(run(source.insert(1L << 40, "'d'"), source.update(1, "'e'"))).isEmpty();

        assertThat(db.rows("SELECT number, name FROM keys FINAL ORDER BY number"))
                .containsExactly("1\te", "3\tc", (1L << 40) + "\td");
        assertThat(db.rows("SHOW TABLES LIKE '_flinkhouse%'")).isEmpty();
    }

    @Test
    void aLastColumnThatIsReplacedStopsTheJobUntilTheUserHasSaidWhatItIs() throws Exception {
        for (boolean renamed : List.of(true, false)) {
            rules = new MirrorRules(db.name(), "{table}");
            Events source = new Events("replaced_" + renamed, "id", required("int32"), "note", TEXT);
            log.add(source.insert(1, "'a'"));
            source.rename("note", "remark");
            log.add(source.insert(2, "'b'"));

            assertThatThrownBy(this::run)
                    .hasMessageContainingAll("remark has taken the place of note", "mirror.replaced-columns");
            rules.following(MirrorRules.NewColumns.ADD, false, renamed);
            run();
        }
        assertThat(rows("replaced_true")).containsExactly("1 a", "2 b");
        assertThat(rows("replaced_false")).containsExactly("1 a \\N", "2 \\N b");
    }

    @Test
    void aColumnThatHasMovedToTheEndIsANewOne() throws Exception {
        Events source = new Events("moved", "id", required("int32"), "a", INT, "b", INT);
        log.add(source.insert(1, 10, 20));
        source.columns.put("a", source.columns.remove("a"));

        run(source.insert(2, 21, 11));

        assertThat(db.rows("SELECT id, b, a, a_dropped FROM moved FINAL ORDER BY id"))
                .containsExactly("1\t20\t\\N\t10", "2\t21\t11\t\\N");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 140})
    void aLateRowTakesTheDefaultOfAColumnThatIsNewerThanIt(int columns) throws Exception {
        Events source = new Events("late_" + columns, "id", required("int32"));
        IntStream.range(0, columns).forEach(column -> source.columns.put("c" + column, INT));
        log.add(source.insert(1));
        Events.Event late = source.insert(2);
        source.columns.put("n", type("int32", "'default':5"));

        run(source.insert(3), late);

        assertThat(db.rows("SELECT n FROM late_" + columns + " FINAL ORDER BY id"))
                .containsExactly("5", "5", "\\N");
    }

    @Test
    void aTruncateRemovesTheRowsBeforeItWheneverTheyArrive() throws Exception {
        Events source = new Events("emptied", "id", required("int32"));
        Events.Event early = source.insert(1);
        Events.Event late = source.insert(2);
        Events.Event truncate = source.truncate();

        run(early, source.insert(3), truncate);
        run(late, source.insert(4), truncate);

        assertThat(rows("emptied")).containsExactly("3", "4");
    }

    @Test
    void aTableWithoutAKeyTakesOnlyInserts() throws Exception {
        rules.creating(true, null, Map.of("engine", "ReplacingMergeTree(_version, _is_deleted)"), Map.of());
        Events source = new Events("visits", "page", TEXT);
        source.keyed = false;

        assertThat(run(source.insert("'a'"), source.insert("'a'"), source.update("'b'"), source.delete("'a'")))
                .hasSize(2)
                .allMatch(message -> message.contains("shop.public.visits") && message.contains("has no primary key"));
        assertThat(
                        db.query(
                                "SELECT engine, total_rows FROM system.tables WHERE database = currentDatabase() AND name = 'visits'"))
                .isEqualTo("MergeTree\t2");
    }

    @Test
    void twoSourcesCannotShareAName() throws Exception {
        Events one = new Events("shared", "id", required("int32"));
        Events other = new Events("shared", "id", required("int32"));
        other.schema = "audit";

        assertThatThrownBy(() -> run(one.insert(1), other.insert(2)))
                .hasMessageContainingAll("shop.audit.shared", "shop.public.shared");
        log.clear();
        run(one.insert(1));
        assertThatThrownBy(() -> run(other.insert(2))).hasMessageContaining("mirror.table-name");

        rules = new MirrorRules(db.name(), "{schema}_{table}");
        run(one.insert(1));
        assertThat(rows("public_shared")).containsExactly("1");
        assertThat(rows("audit_shared")).containsExactly("2");
    }

    @Test
    void theWriterGoesOnWhileNewTablesAreOpened() throws Exception {
        try (FaultProxy proxy = FaultProxy.start(db);
                MirrorJob job = new MirrorJob(proxy, rules)) {
            proxy.refuseConnections();
            for (String table : List.of("second", "third")) {
                Events source = new Events(table, "id", required("int32"), "n", INT);
                job.read(List.of(source.insert(1, 1), source.update(1, 3)));
            }
            proxy.acceptConnections();
            job.checkpoint();
        }
        assertThat(rows("second")).isEqualTo(rows("third")).containsExactly("1 3");
    }

    @Test
    void tablesShareTheAnswersThatDescribeThem() {
        List<TableName> tables = Stream.of("a", "a'b\\", "none")
                .map(name -> new TableName(db.name(), name))
                .toList();
        db.execute("CREATE TABLE " + tables.get(0).quoted() + " (y Int8, x String) ENGINE = MergeTree ORDER BY x");
        db.execute("CREATE TABLE " + tables.get(1).quoted() + " (name Date) ENGINE = Log");
        try (Servers servers = Pipeline.connect(db)) {
            List<String> asked = new ArrayList<>();
            SharedAnswers answers = new SharedAnswers(
                    sql -> {
                        asked.add(sql);
                        return servers.replicas().query(sql);
                    },
                    tables);
            for (TableName table : tables.subList(0, 2)) {
                TableSchema shared = SchemaReader.read(answers.of(table), table);
                TableSchema own = SchemaReader.read(servers.replicas(), table);
                assertThat(shared.columns()).isEqualTo(own.columns());
                assertThat(shared.engine().name()).isEqualTo(own.engine().name());
            }
            assertThat(asked).hasSize(2);
            assertThat(SchemaReader.definition(answers.of(tables.get(2)), tables.get(2)))
                    .isEmpty();
        }
    }

    @Test
    void noCheckpointPassesTheRowsOfATableThatCannotBeCreated() throws Exception {
        rules.creating(true, null, Map.of("partition-by", "nosuch"), Map.of());
        try (MirrorJob job = new MirrorJob(db, rules)) {
            job.read(List.of(new Events("never", "id", required("int32")).insert(1)));
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(job::checkpoint).hasMessageContainingAll("Cannot create", "nosuch");
            }
        }
    }

    @Test
    void onlyAFewMegabytesWaitForTheirTable() throws Exception {
        Events source = new Events("bulky", "id", required("int32"), "body", TEXT);
        try (MirrorJob job = new MirrorJob(db, rules)) {
            job.read(List.of(source.insert(1, "'" + "x".repeat(3 << 20) + "'"))).flush();
            assertThat(db.queryLong("SELECT count() FROM bulky")).isOne();
        }
    }

    @Test
    void optionsFilterTablesAndLayThemOut() throws Exception {
        rules.filtering("public\\.lay_.*", "lay_out")
                .creating(true, null, Map.of(), Map.of("lay_in.order-by", "(region, id)"));
        Events in = new Events("lay_in", "id", required("int32"), "region", required("string"), "body", TEXT);

        run(
                in.insert(1, "'eu'", "'long'"),
                new Events("lay_out", "id", INT).insert(1),
                new Events("layer", "id", INT).insert(1));
        run(in.update(1, "'us'", "'" + Placeholder.TEXT + "'"));

        assertThat(
                        db.rows(
                                "SELECT name, sorting_key FROM system.tables WHERE database = currentDatabase() AND name LIKE 'lay%'"))
                .containsExactly("lay_in\tregion, id");
        assertThat(rows("lay_in")).containsExactly("1 us long");
    }

    @Test
    void namesStayText() throws Exception {
        String table = "it's `a` \\ table)";
        Events source = new Events(table, "id", required("int32"), "a`) --", INT, "_version", TEXT);
        log.add(source.insert(1, 2, "'mine'"));
        source.rename("a`) --", "b' \\");

        run(source.insert(2, 3, null));
        assertThat(run(source.insert(3, 4, null))).isEmpty();

        assertThat(db.rows("SELECT id, `b' \\\\`, _version_at_source FROM " + Sql.identifier(table)
                        + " FINAL ORDER BY id"))
                .containsExactly("1\t2\tmine", "2\t3\t\\N", "3\t4\t\\N");
    }

    @Test
    void eventsWithoutSchemasGoToTablesThatExist() throws Exception {
        db.execute(
                "CREATE TABLE bare (id Int32, total_price Decimal(9, 2), day Date, at DateTime64(6, 'UTC'), v UInt64, gone UInt8)"
                        + " ENGINE = ReplacingMergeTree(v, gone) ORDER BY id");
        Events source = new Events("bare", "id", "", "totalPrice", "", "day", "", "at", "");
        Events missing = new Events("absent", "id", "");
        source.withSchemas = false;
        missing.withSchemas = false;
        log.addAll(List.of(
                source.insert(1, "'BNI='", 1, 1_000_001),
                source.insert(2, "'1.50'", 2, "'2024-01-01T00:00:00Z'"),
                source.insert(3, 1, 1, 1),
                source.delete(3),
                missing.insert(1)));
        source.columns.put("extra", "");

        assertThat(run(source.insert(4, 1, 1, 1, 1)))
                .satisfiesExactly(
                        message -> assertThat(message).contains("absent", "no schema to create it from"),
                        message -> assertThat(message).contains("no column for extra"));
        assertThat(db.rows("SELECT id, total_price, day, at FROM bare FINAL ORDER BY id"))
                .containsExactly(
                        "1\t12.34\t1970-01-02\t1970-01-01 00:00:01.000001",
                        "2\t1.5\t1970-01-03\t2024-01-01 00:00:00.000000");
    }

    @Test
    void aTableOfTheUsersKeepsItsTypesNamesAndComment() throws Exception {
        db.execute(
                "CREATE TABLE own (id UInt16, user_name LowCardinality(String), loaded DateTime DEFAULT 7, v UInt64, gone UInt8)"
                        + " ENGINE = ReplacingMergeTree(v, gone) ORDER BY id COMMENT 'Ours.'");
        Events source = new Events("own", "id", required("int64"), "UserName", TEXT);
        log.add(source.insert(1, "'a'"));
        source.columns.put("age", INT);

        assertThat(run(source.insert(2, "'b'", 30), source.insert(70_000, "'c'", 1)))
                .singleElement()
                .asString()
                .contains("70000");

        assertThat(columns("own"))
                .isEqualTo(
                        "id UInt16, user_name LowCardinality(String), loaded DateTime, v UInt64, gone UInt8, age Nullable(Int32)");
        assertThat(db.rows("SELECT id, user_name, toUInt32(loaded), age FROM own FINAL ORDER BY id"))
                .containsExactly("1\ta\t7\t\\N", "2\tb\t7\t30");
        assertThat(db.query("SELECT comment FROM system.tables WHERE database = currentDatabase() AND name = 'own'"))
                .startsWith("Ours.");
    }

    @Test
    void otherMessagesArePassedOverAndBadOnesRefused() throws Exception {
        Events source = new Events("mixed", "id", required("int32"), "day", DATE);
        Events.Event good = source.insert(1, 1);
        Stream.of(
                        null,
                        "{\"schema\":null,\"payload\":null}",
                        "{\"ts_ms\":1}",
                        "{\"status\":\"BEGIN\",\"id\":\"1\",\"event_count\":null}",
                        "{\"source\":{\"table\":\"mixed\"},\"ddl\":\"DROP TABLE x\"}",
                        "{\"id\":1,\"status\":\"flattened\"}",
                        "[1]",
                        good.value().substring(0, good.value().length() - 30))
                .forEach(value -> log.add(new Events.Event(good.key(), value)));

        assertThat(run(source.insert(2, "'soon'"), good))
                .satisfiesExactly(
                        message -> assertThat(message).contains("no change event of Debezium"),
                        message -> assertThat(message).contains("no change event of Debezium"),
                        message -> assertThat(message).contains("not JSON"),
                        message -> assertThat(message)
                                .contains("shop.public.mixed", "\"soon\" of day cannot be read as date"));
        assertThat(rows("mixed")).containsExactly("1 1970-01-02");
    }

    @Test
    void theFirstFormatsOfTheHistoryAndOfAStagedChangeAreRead() throws Exception {
        db.execute("CREATE TABLE stored (id Int32, a Nullable(Int32), _version UInt64, _is_deleted UInt8)"
                + " ENGINE = ReplacingMergeTree(_version, _is_deleted) ORDER BY id COMMENT "
                + Sql.literal("""
                        Flinkhouse mirror: {"format":1,"source":"shop/shop.public.stored","created":true,\
                        "truncated":[1700000001010,"",1010],"types":{"id":"Int32","a":"Int32"},"revisions":[\
                        {"columns":["id","a"]},{"since":[1700000002000,"",2000],"columns":["id",["b","a"]]}]}"""));
        // It renames a to b, and truncates nothing.
        byte[] staged = HexFormat.of()
                .parseHex("0100000100000001" + "0000000161" + "0000000162" + "00000005496e743332" + "0".repeat(26));
        try (Servers servers = Pipeline.connect(db)) {
            TableChange.read(ByteStreams.newDataInput(staged))
                    .run(servers.replicas(), new TableName(db.name(), "stored"));
        }
        assertThat(columns("stored")).isEqualTo("id Int32, b Nullable(Int32)");
        Events source = new Events("stored", "id", required("int32"), "a", INT);

        run(source.insert(1, 10), source.insert(2, 20));

        assertThat(db.rows("SELECT id, b FROM stored FINAL")).containsExactly("2\t20");
    }

    @Test
    void theGrantsInTheManualSuffice() throws Exception {
        String user = """
                <users><flink><password>secret</password><networks><ip>127.0.0.1</ip></networks><grants>
                <query>GRANT SELECT, INSERT, CREATE TABLE, ALTER TABLE, TRUNCATE, DROP TABLE ON shop.*</query>
                <query>GRANT TABLE ENGINE ON MergeTree, TABLE ENGINE ON ReplacingMergeTree</query>
                <query>GRANT SELECT ON system.parts</query>
                </grants></flink></users>""";
        try (EmbeddedClickHouse server =
                EmbeddedClickHouse.builder().usersXml(user).start()) {
            server.execute("CREATE DATABASE shop");
            Events source = new Events("t", "id", required("int32"), "a", INT, "b", INT);
            Events.Event early = source.insert(1, 1, 1);
            Events.Event truncate = source.truncate();
            log.addAll(List.of(early, source.truncate()));
            log.addAll(List.of(source.insert(2, 2, 2), truncate));
            source.rename("a", "c");
            source.columns.put("id", required("int64"));
            log.add(source.insert(1L << 40, 3, 3));

            try (MirrorJob job = new MirrorJob(
                    ClickHouseServer.at(server.url(), "flink", "secret"), new MirrorRules("shop", "{table}"))) {
                assertThat(job.read(log).checkpoint().rejected).isEmpty();
            }

            assertThat(server.rows("SELECT id, c FROM shop.t FINAL ORDER BY id"))
                    .containsExactly("2\t2", (1L << 40) + "\t3");
        }
    }

    @Test
    void aJobThatRecoversOnAnotherReplicaFindsTheHistoryThere() throws Exception {
        try (EmbeddedZooKeeper keeper = EmbeddedZooKeeper.start();
                EmbeddedClickHouse one =
                        EmbeddedClickHouse.builder().laggingReplicaIn(keeper).start();
                EmbeddedClickHouse two =
                        EmbeddedClickHouse.builder().laggingReplicaIn(keeper).start();
                FaultProxy first = withDdlOnCluster(one, two);
                FaultProxy second = withDdlOnCluster(two, one)) {
            MirrorRules clustered = new MirrorRules("default", "{table}")
                    .creating(
                            true,
                            "main",
                            Map.of("engine", "ReplacingMergeTree('/t/{table}', '{replica}', _version, _is_deleted)"),
                            Map.of());
            ClickHouseServer both =
                    ClickHouseServer.at(first.url() + "," + second.url(), one.username(), one.password());
            Events source = new Events("t", "id", required("int32"), "a", INT, "b", INT);
            // These replicas run no mutations, so only changes of the metadata can be tried.
            log.add(source.insert(2, 2, 2));
            source.rename("id", "number");
            source.columns.put("c", INT);
            log.add(source.insert(3, 3, 3, 3));
            try (MirrorJob job = new MirrorJob(both, clustered)) {
                assertThat(job.read(log).checkpoint().rejected).isEmpty();
            }
            first.refuseConnections();
            source.columns.put("d", INT);
            log.add(source.update(3, 4, 4, 4, 4));
            try (MirrorJob job = new MirrorJob(both, clustered)) {
                assertThat(job.read(log).checkpoint().rejected).isEmpty();
            }
            String rows = "SELECT number, a, b, c, d FROM t FINAL ORDER BY id";
            Await.until(() -> one.query("DESCRIBE t").contains("\nd\t"));
            assertThat(one.rows(rows)).containsExactly("2\t2\t2\t\\N\t\\N", "3\t3\t3\t3\t\\N");
            assertThat(two.rows(rows)).containsExactly("2\t2\t2\t\\N\t\\N", "3\t4\t4\t4\t4");
        }
    }

    /** The embedded server has no ON CLUSTER. As there, both replicas get the statements that Keeper does not pass on. */
    private static FaultProxy withDdlOnCluster(ClickHouseServer server, ClickHouseServer other) {
        FaultProxy proxy = FaultProxy.start(server);
        proxy.setRule(request -> Fault.pass().withStatement(statement -> {
            String plain = statement.replace(" ON CLUSTER 'main'", "");
            if (!plain.equals(statement) && (plain.startsWith("CREATE") || plain.contains(" MODIFY COMMENT "))) {
                other.execute(plain);
            }
            return plain;
        }));
        return proxy;
    }

    @Test
    void replicatedTablesFollowToo() throws Exception {
        try (EmbeddedZooKeeper keeper = EmbeddedZooKeeper.start();
                EmbeddedClickHouse server =
                        EmbeddedClickHouse.builder().soleReplicaIn(keeper).start()) {
            MirrorRules replicated = new MirrorRules("default", "{table}")
                    .creating(
                            true,
                            null,
                            Map.of(
                                    "engine",
                                    "ReplicatedReplacingMergeTree('/t/{table}', '{replica}', _version, _is_deleted)"),
                            Map.of())
                    .writing(true, false);
            Events source = new Events("copied", "id", required("int32"), "a", INT, "b", INT);
            log.addAll(List.of(source.insert(1, 1, 1), source.truncate(), source.insert(2, 2, 2)));
            source.rename("a", "c");
            source.columns.put("b", type("int64"));
            source.columns.put("a", INT);
            log.add(source.insert(3, 3, 1L << 40, 4));

            try (MirrorJob job = new MirrorJob(server, replicated)) {
                assertThat(job.read(log).checkpoint().rejected).isEmpty();
            }

            assertThat(server.rows("SELECT id, c, b, a FROM copied FINAL ORDER BY id"))
                    .containsExactly("2\t2\t2\t\\N", "3\t3\t" + (1L << 40) + "\t4");
        }
    }
}
