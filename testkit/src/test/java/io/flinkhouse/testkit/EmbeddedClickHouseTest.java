package io.flinkhouse.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EmbeddedClickHouseTest {
    private static final EmbeddedClickHouse server = EmbeddedClickHouse.builder()
            .timeZone("Asia/Tokyo")
            .usersXml("<users><writer><password>secret</password>"
                    + "<grants><query>GRANT INSERT ON *.*</query></grants></writer></users>")
            .configXml("<macros><colour>blue</colour></macros>")
            .start();

    @RegisterExtension
    static final TestDatabase db = new TestDatabase(() -> server);

    @AfterAll
    static void closingRemovesTheData() {
        Path data = Path.of(server.query("SELECT value FROM system.server_settings WHERE name = 'path'"));
        assertThat(data).exists();
        server.close();
        assertThat(data.getParent()).doesNotExist();
    }

    @Test
    void appliesItsConfiguration() {
        assertThat(db.query("SELECT timezone(), getMacro('colour'), currentDatabase()"))
                .isEqualTo("Asia/Tokyo\tblue\t" + db.name());
        assertThat(ClickHouseServer.at(server.url(), "writer", "secret").rows("SHOW GRANTS"))
                .containsExactly("GRANT INSERT ON *.* TO writer");
        assertThat(server.cpuTime()).isPositive();
    }

    @Test
    void letsNobodyInWithoutAPassword() {
        for (String user : List.of("default", server.username())) {
            assertThatThrownBy(() -> ClickHouseServer.at(server.url(), user, "").execute("SELECT 1"))
                    .isInstanceOf(StatementException.class)
                    .hasMessageMatching("(?s).*(AUTHENTICATION_FAILED|USER_SESSION_LIMIT_EXCEEDED).*");
        }
    }

    @Test
    void reportsAnErrorThatFollowsTheFirstRows() {
        assertThatThrownBy(() -> db.query("SELECT number, throwIf(number = 900000, 'late') FROM numbers(1000000)"))
                .isInstanceOfSatisfying(
                        StatementException.class, e -> assertThat(e.code()).isEqualTo(395))
                .hasMessageContaining("late");
    }

    @Test
    void aScratchDatabaseLeavesNothingBehind() {
        List<String> before = server.rows("SHOW DATABASES");
        try (ScratchDatabase scratch = new ScratchDatabase(server)) {
            ClickHouseServer inside = scratch.inside().withParameters(Map.of("max_threads", "3"));
            assertThat(inside.query("SELECT currentDatabase(), getSetting('max_threads')"))
                    .isEqualTo(scratch.name() + "\t3");
        }
        assertThat(server.rows("SHOW DATABASES")).isEqualTo(before);
    }

    @Test
    void mergesInTheBackground() throws InterruptedException {
        String table = db.createTable("(id UInt64) ENGINE = MergeTree ORDER BY id");
        for (int i = 0; i < 20; i++) {
            db.execute("INSERT INTO " + table + " VALUES (" + i + ")");
        }
        Await.until(() -> db.queryLong("SELECT uniqExact(_part) FROM " + table) < 20);
    }

    @Test
    void keepsItsDataAndLogsQueriesAfterAKill() {
        String table = db.createTable("(id UInt64) ENGINE = MergeTree ORDER BY id");
        db.execute("INSERT INTO " + table + " FORMAT CSV", "1\n2\n".getBytes(UTF_8));
        db.execute("SYSTEM FLUSH LOGS");

        server.kill();
        assertThatThrownBy(() -> db.execute("SELECT 1")).isInstanceOf(UncheckedIOException.class);
        server.restart();

        assertThat(db.rows("SELECT id FROM " + table + " ORDER BY id")).containsExactly("1", "2");
        db.execute("SYSTEM FLUSH LOGS");
        assertThat(db.queryLong("SELECT count() FROM system.query_log WHERE query LIKE 'SELECT id FROM%'"))
                .isPositive();
    }
}
