package org.apache.flink.connector.clickhouse.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Resources;
import io.flinkhouse.testkit.EmbeddedCluster;
import io.flinkhouse.testkit.Nginx;
import io.flinkhouse.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DeadLetterTableTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static List<Event> withOneBadInTen(int rows) {
        List<Event> events = new ArrayList<>(Event.range(0, rows));
        for (int id = 0; id < rows; id += 10) {
            events.set(id, new Event(id, "large", 1L << 40));
        }
        return events;
    }

    /** The fixture is a dump of the table that the first release created and filled. */
    @Test
    void aTableOfFormat1KeepsItsLettersAndTakesMore() throws Exception {
        String dump = Resources.toString(Resources.getResource("dead-letters/format-1.sql"), UTF_8);
        dump.replace(";\n", "\0").replace("\n", " ").replace('\0', '\n').lines().forEach(db::execute);
        String definition = db.query("SHOW CREATE letters");
        String table = db.createTable(Event.TABLE);

        Flink.write(
                withOneBadInTen(10),
                Event.TYPE,
                Sinks.to(db, table, ClickHouseSink.builder(Event.class))
                        .setDeadLetterTable("letters")
                        .build());

        assertThat(db.query("SHOW CREATE letters")).isEqualTo(definition);
        assertThat(db.rows("SELECT table, code, record FROM letters ORDER BY table, code"))
                .containsExactly(
                        "shop.t4\t0\t{\"id\":5000,\"name\":\"large\",\"amount\":1099511627776}",
                        "shop.t4\t469\t{\"id\":5001,\"name\":\"negative\",\"amount\":-1}",
                        db.name() + "." + table + "\t0\t{\"id\":0,\"name\":\"large\",\"amount\":1099511627776}");
    }

    @Test
    void behindALoadBalancerEveryServerGetsTheTable() throws Exception {
        assumeTrue(Nginx.isInstalled());
        try (EmbeddedCluster cluster = EmbeddedCluster.start(1, 1, 1);
                Nginx nginx = Nginx.inFrontOf(cluster.servers())) {
            cluster.executeOnAll("CREATE TABLE events " + Event.TABLE);

            Flink.write(
                    withOneBadInTen(300),
                    Event.TYPE,
                    ClickHouseSink.builder(Event.class)
                            .setUrl(nginx.url())
                            .setUsername(nginx.username())
                            .setPassword(nginx.password())
                            .setTable("events")
                            .setMaxBatchSize(10)
                            .setDeadLetterTable("letters")
                            .build());

            assertThat(List.of("events", "letters"))
                    .map(table -> cluster.servers().stream()
                            .mapToLong(server -> server.queryLong("SELECT count() FROM " + table))
                            .sum())
                    .containsExactly(270L, 30L);
        }
    }
}
