package org.apache.flink.connector.clickhouse.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each feature works with the grants that the manual lists for it. */
class GrantsTest {
    private static final Map<String, List<String>> USERS = Map.of(
            "inserter",
            List.of("INSERT ON db.events", "INSERT ON db.letters"),
            "creator",
            List.of("INSERT ON db.events", "CREATE TABLE, INSERT ON db.new_letters", "TABLE ENGINE ON MergeTree"),
            "through",
            List.of("INSERT ON db.spread", "INSERT ON db.part"),
            "direct",
            List.of("INSERT ON db.part", "SHOW COLUMNS ON db.spread", "SELECT ON system.clusters"),
            "exact",
            List.of("INSERT, SELECT ON db.events", "SELECT ON system.parts"),
            "exact_through",
            List.of("INSERT ON db.spread", "INSERT ON db.part", "SELECT ON system.*", "REMOTE ON *.*"));

    private static EmbeddedCluster cluster;
    private static EmbeddedClickHouse entry;

    @TempDir
    Path staging;

    @BeforeAll
    static void start() {
        StringBuilder users = new StringBuilder();
        USERS.forEach((name, grants) -> users.append(
                "<%s><password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><grants>%s</grants></%1$s>"
                        .formatted(
                                name,
                                grants.stream()
                                        .map("<query>GRANT %s</query>"::formatted)
                                        .collect(Collectors.joining()))));
        cluster = EmbeddedCluster.builder(1, 1)
                .eachServer(server -> server.usersXml("<users>" + users + "</users>")
                        .configXml("<macros><cluster>test_cluster</cluster></macros>"))
                .start();
        entry = cluster.servers().get(0);
        cluster.executeOnAll("CREATE DATABASE db");
        cluster.executeOnAll("CREATE TABLE db.part " + Event.DEDUPLICATING_TABLE);
        entry.execute("CREATE TABLE db.events " + Event.DEDUPLICATING_TABLE);
        entry.execute("CREATE TABLE db.spread AS db.part ENGINE = Distributed('{cluster}', db, part, id)");
        entry.execute(
                "CREATE TABLE db.letters (time DateTime64(3), table String, code Int32, message String, record String) ENGINE = Memory");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static RecordSinkBuilder<Event> sink(String user, String table) {
        return ClickHouseSink.builder(Event.class)
                .setUrl(entry.url())
                .setUsername(user)
                .setDatabase("db")
                .setTable(table);
    }

    private RecordSinkBuilder<Event> exactly(RecordSinkBuilder<Event> sink) {
        return sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setStagingPath(staging.toUri().toString());
    }

    private static void assertWrites(RecordSinkBuilder<Event> sink, String table, Event... more) throws Exception {
        long before = entry.queryLong("SELECT count() FROM db." + table);
        StreamExecutionEnvironment env = Flink.env("execution.checkpointing.interval", "100ms");
        new Feed<>(Event.TYPE)
                .add(Event.range(0, 10))
                .add(List.of(more))
                .end()
                .streamIn(env)
                .sinkTo(sink.build());
        env.execute();
        assertThat(entry.queryLong("SELECT count() FROM db." + table)).isEqualTo(before + 10);
    }

    @Test
    void insertAloneIsEnoughAndTheLogNamesTheConnector() throws Exception {
        assertWrites(sink("inserter", "events"), "events");

        entry.execute("SYSTEM FLUSH LOGS");
        assertThat(entry.rows("SELECT DISTINCT http_user_agent FROM system.query_log WHERE user = 'inserter'"))
                .singleElement()
                .asString()
                .containsPattern("^Flinkhouse/\\d+\\.\\d+\\.\\d+\\S* Flink/"
                        + Pattern.quote(EnvironmentInformation.getVersion() + " "));
    }

    @Test
    void manyTablesAndDeadLetters() throws Exception {
        Event bad = new Event(-1, "negative", 0);
        assertWrites(
                sink("inserter", "")
                        .setTableSelector(event -> event.id < 0 ? "part" : "events")
                        .setDeadLetterTable("letters"),
                "events",
                bad);
        assertThat(entry.query("SELECT message FROM db.letters"))
                .contains("db.part does not exist in ClickHouse, or this user has no grant");
        assertWrites(sink("creator", "events").setDeadLetterTable("new_letters"), "events", bad);
    }

    @Test
    void distributedTables() throws Exception {
        assertWrites(sink("through", "spread"), "spread");
        assertWrites(
                sink("direct", "spread")
                        .setDirectShardWrites(true)
                        .setShardUrls(entry.url(), cluster.servers().get(1).url()),
                "spread");
    }

    @Test
    void exactlyOnce() throws Exception {
        assertWrites(exactly(sink("exact", "events")), "events");
        assertWrites(exactly(sink("exact_through", "spread")), "spread");
    }

    @Test
    void aMissingGrantIsNamed() {
        assertThatThrownBy(() -> assertWrites(exactly(sink("inserter", "events")), "events"))
                .hasStackTraceContaining("system.parts");
        assertThatThrownBy(() -> assertWrites(sink("through", "spread").setDirectShardWrites(true), "spread"))
                .hasStackTraceContaining("SELECT ON system.clusters");
    }
}
