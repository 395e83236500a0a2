package org.apache.flink.connector.clickhouse.core.exactlyonce;

import static org.apache.flink.connector.clickhouse.core.delivery.Rig.COLUMNS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import java.util.List;
import java.util.UUID;
import org.apache.flink.connector.clickhouse.core.delivery.Batch;
import org.apache.flink.connector.clickhouse.core.delivery.Rig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The embedded server has no Keeper, so these run only on an outside one that has. */
@EnabledIfEnvironmentVariable(named = "CLICKHOUSE_URL", matches = "http://.+")
class ReplicatedTableTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    @AutoClose
    final Rig rig = new Rig(db);

    private final Journal journal = new MemoryJournal();

    @BeforeAll
    static void requireKeeper() {
        assumeTrue(db.queryLong("EXISTS TABLE system.zookeeper") == 1, "The server has no Keeper.");
    }

    private static String replicated(int window) {
        return COLUMNS + " ENGINE = ReplicatedMergeTree('/flinkhouse/" + UUID.randomUUID() + "', 'r1')"
                + " PARTITION BY id % 3 ORDER BY id SETTINGS replicated_deduplication_window = " + window;
    }

    @Test
    void aBatchInDoubtIsStoredOnceInTheTableAndItsView() {
        String table = db.createTable(replicated(100));
        String target = rig.viewOf(table, replicated(100));
        Preconditions.check(rig.destination(table), List.of("id", "v"));
        Batch batch = rig.batch(table, 100);
        rig.proxy.failNextInserts(Fault.dropReply(), Fault.dropReply());
        rig.commit(batch, journal);
        rig.commit(batch, journal);
        rig.assertOnce(table, 100);
        rig.assertOnce(target, 100);
    }

    @Test
    void theWindowCountsThePartsOfAllPartitions() {
        String table = db.createTable(replicated(10));
        Batch batch = rig.batch(table, 100);
        rig.commit(batch, journal);
        for (int i = 0; i < 3; i++) {
            rig.send(rig.batch(table, 3));
        }
        assertThatThrownBy(() -> rig.commit(batch, journal)).isInstanceOf(UnsettledBatchException.class);
    }

    @Test
    void aMissingWindowIsRefused() {
        String table = db.createTable(replicated(0));
        assertThatThrownBy(() -> Preconditions.check(rig.destination(table), List.of("id", "v")))
                .hasMessageContaining("MODIFY SETTING replicated_deduplication_window");
    }
}
