package org.apache.flink.connector.clickhouse.core.exactlyonce;

import static org.apache.flink.connector.clickhouse.core.delivery.Rig.CHECKED;
import static org.apache.flink.connector.clickhouse.core.delivery.Rig.COLUMNS;
import static org.apache.flink.connector.clickhouse.core.delivery.Rig.ENGINE;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import org.apache.flink.connector.clickhouse.core.delivery.Batch;
import org.apache.flink.connector.clickhouse.core.delivery.Rig;
import org.apache.flink.connector.clickhouse.core.error.RowException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each {@link #commit} stands for a committer that has recovered and knows only the journal. */
class ExactlyOnceGuardTest {
    private static final String SMALL_WINDOW =
            " ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 5";

    @AutoClose
    static final EmbeddedClickHouse server = EmbeddedClickHouse.start();

    @RegisterExtension
    static final TestDatabase db = new TestDatabase(() -> server);

    @AutoClose
    final Rig rig = new Rig(db);

    private final Journal journal = new MemoryJournal();

    private void commit(Batch batch) {
        commit(batch, false);
    }

    private void commit(Batch batch, boolean resend) {
        rig.send(batch, new ExactlyOnceGuard(batch, Stores.behind(batch.destination()), journal, resend));
    }

    /** The job fails after the mark is written and before the server has seen the batch. */
    private void failBeforeStoring(Batch batch) {
        rig.proxy.failNextInserts(Fault.reply(404, "gone"));
        assertThatThrownBy(() -> commit(batch)).hasMessageContaining("404");
    }

    private static void othersInsert(String table, int parts) {
        for (int i = 0; i < parts; i++) {
            db.execute("INSERT INTO " + table + " SETTINGS async_insert = 0 VALUES (" + (1000 + i) + ", 1)");
        }
    }

    private void assertUnsettled(Batch batch, String reason) {
        assertThatThrownBy(() -> commit(batch))
                .isInstanceOf(UnsettledBatchException.class)
                .hasMessageContainingAll(batch.name(), reason);
    }

    @Test
    void aBatchInDoubtIsStoredOnceInTheTableAndItsView() {
        String table = db.createTable(COLUMNS + " ENGINE = MergeTree PARTITION BY id % 7 ORDER BY id" + Rig.WINDOW);
        String target = rig.viewOf(table, COLUMNS + ENGINE);
        Batch batch = rig.batch(table, 100);
        rig.proxy.failNextInserts(Fault.cutRequest(), Fault.dropReply(), Fault.reply(502, ""), Fault.dropReply());
        commit(batch);
        othersInsert(table, 3);
        commit(batch);
        rig.assertOnce(table, 103);
        rig.assertOnce(target, 103);
    }

    @Test
    void aWindowThatHasPassedIsAFailureUntilTheUserResends() {
        String table = db.createTable(COLUMNS + SMALL_WINDOW);
        Batch batch = rig.batch(table, 100);
        failBeforeStoring(batch);
        othersInsert(table, 10);
        assertUnsettled(batch, "window of " + db.name() + "." + table + " (5 parts)");
        rig.assertOnce(table, 10);

        commit(batch, true);
        rig.assertOnce(table, 110);
    }

    @Test
    void wideningTheWindowAfterwardsSettlesNothing() {
        String table = db.createTable(COLUMNS + SMALL_WINDOW);
        Batch batch = rig.batch(table, 100);
        commit(batch);
        othersInsert(table, 10);
        db.execute("ALTER TABLE " + table + " MODIFY SETTING non_replicated_deduplication_window = 1000");
        assertUnsettled(batch, "(5 parts)");
        rig.assertOnce(table, 110);
    }

    @Test
    void theWindowOfAViewsTargetCountsToo() {
        String table = db.createTable(COLUMNS + ENGINE);
        String target = rig.viewOf(table, COLUMNS + SMALL_WINDOW);
        Batch batch = rig.batch(table, 100);
        commit(batch);
        othersInsert(target, 10);
        assertUnsettled(batch, target);
    }

    @Test
    void aViewWithoutAWindowThatCameLaterIsNoticed() {
        String table = db.createTable(COLUMNS + ENGINE);
        Batch batch = rig.batch(table, 100);
        Stores outdated = Stores.behind(batch.destination());
        String target = rig.viewOf(table, COLUMNS + " ENGINE = Memory");
        rig.proxy.failNextInserts(Fault.dropReply());
        assertThatThrownBy(() -> rig.send(batch, new ExactlyOnceGuard(batch, outdated, journal, false)))
                .hasMessageContaining(target + " (0 parts)");
        rig.assertOnce(target, 100);
    }

    @Test
    void aRefusedBatchIsNotInDoubtHoweverLateItIsTriedAgain() {
        String table = db.createTable(CHECKED + SMALL_WINDOW);
        Batch batch = rig.batch(table, 100, 5);
        assertThatThrownBy(() -> commit(batch)).isInstanceOf(RowException.class);
        othersInsert(table, 10);
        db.execute("ALTER TABLE " + table + " DROP CONSTRAINT c");
        commit(batch);
        rig.assertOnce(table, 110);
    }

    @ParameterizedTest
    @ValueSource(strings = {CHECKED, "(id UInt64, v Int32, CONSTRAINT c CHECK throwIf(v < 0) = 0)"})
    void aSearchForBadRowsIsRepeatedOnlyOnAnUnchangedTable(String columns) {
        rig.keepsLetters = true;
        String table = db.createTable(columns + ENGINE);
        Batch batch = rig.batch(table, 20, 5, 11);
        commit(batch);
        commit(batch);
        rig.assertOnce(table, 18);

        db.execute("ALTER TABLE " + table + " DROP CONSTRAINT c");
        assertUnsettled(batch, "altered");
        rig.assertOnce(table, 18);
    }

    @Test
    void afterACrashThatLeftNoPartANewTokenIsUsed() {
        String table = db.createTable(COLUMNS + ENGINE);
        Batch batch = rig.batch(table, 100);
        commit(batch);
        Rig.crashLosingPart(server, db, table);
        commit(batch);
        commit(batch);
        rig.assertOnce(table, 100);
    }

    @Test
    void afterACrashARetryOfWhichNothingIsDroppedSettlesTheBatch() {
        String table = db.createTable(COLUMNS + ENGINE);
        String target = rig.viewOf(table, COLUMNS + ENGINE);
        Batch batch = rig.batch(table, 100);
        failBeforeStoring(batch);
        othersInsert(table, 2);
        server.restart();
        commit(batch);
        rig.assertOnce(table, 102);
        rig.assertOnce(target, 102);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTokenThatOutlivedItsPartIsNeverASuccess(boolean inTheView) {
        String table = db.createTable(COLUMNS + (inTheView ? " ENGINE = Null" : ENGINE));
        String store = inTheView ? rig.viewOf(table, COLUMNS + ENGINE) : table;
        Batch batch = rig.batch(table, 100);
        commit(batch);
        Rig.crashLosingPart(server, db, store);
        othersInsert(store, 1);
        assertUnsettled(batch, "restarted");
        rig.assertOnce(store, 1);

        commit(batch, true);
        rig.assertOnce(store, 101);
    }
}
