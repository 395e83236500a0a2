package org.apache.flink.connector.clickhouse.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.Releases;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on the shared server, which may be any release, through a gateway that changes their requests. */
class BehindGatewayTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    @TempDir
    Path staging;

    @Test
    void aColumnThatTheReleaseCannotTakeIsRefusedBeforeAnyRecord() {
        Releases.assumeAtLeast(db, "25.3");
        String table = db.createTable("(id UInt64, name Dynamic, amount Int32) ENGINE = MergeTree ORDER BY id");
        try (FaultProxy proxy = FaultProxy.start(db)) {
            proxy.setRule(request -> Fault.pass()
                    .withStatement(sql -> sql.replace(
                            "FROM system.settings", "FROM system.settings WHERE name NOT LIKE '%flattened_dynamic%'")));
            assertThat(Flink.failureAtStart(Sinks.to(db, table, ClickHouseSink.builder(Event.class))
                            .setUrl(proxy.url())
                            .setDeadLetterTable("letters")))
                    .contains("column name (Dynamic) needs ClickHouse 25.6 or later");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void equalBatchesArriveOnceThroughLostRepliesAndAFailover(boolean gateway) throws Exception {
        String table = db.createTable(Event.DEDUPLICATING_TABLE);
        String target = db.createTable(Event.DEDUPLICATING_TABLE);
        db.execute("CREATE MATERIALIZED VIEW " + target + "_view TO " + target + " AS SELECT * FROM " + table);
        Await.uptime(db, 3);
        try (FaultProxy proxy = FaultProxy.start(db)) {
            List<Fault> faults =
                    List.of(Fault.dropReply(), Fault.pass(), Fault.cutRequest(), Fault.pass(), Fault.pass());
            AtomicInteger inserts = new AtomicInteger();
            proxy.setRule(request -> {
                Fault fault = request.isInsert() ? faults.get(inserts.getAndIncrement() % faults.size()) : Fault.pass();
                return gateway ? fault.behindGateway() : fault;
            });
            Feed<Event> feed = new Feed<>(Event.TYPE);
            StreamExecutionEnvironment env = Flink.recoveringEnv();
            feed.streamIn(env)
                    .sinkTo(Sinks.to(db, table, ClickHouseSink.builder(Event.class))
                            .setUrl(proxy.url())
                            .setMaxBatchSize(100)
                            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                            .setStagingPath(staging.toString())
                            .build());
            List<Event> batch = Event.range(0, 100);
            feed.add(batch).add(batch).add(batch);
            JobClient job = env.executeAsync();
            Await.until(() -> inserts.get() > 0);
            feed.add(batch).fail().add(batch).add(batch).end();
            Flink.await(job);
            assertThat(feed.starts()).isEqualTo(2);
        }
        assertThat(List.of(table, target))
                .map(each -> db.query(
                        "SELECT count(), min(n), max(n) FROM (SELECT count() AS n FROM " + each + " GROUP BY id)"))
                .containsOnly("100\t6\t6");
    }
}
