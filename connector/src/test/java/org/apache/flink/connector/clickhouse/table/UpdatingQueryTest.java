package org.apache.flink.connector.clickhouse.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.FaultProxy;
import java.util.List;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Tables;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdatingQueryTest {
    private static final String COUNTS =
            "INSERT INTO t SELECT word, COUNT(*) FROM (VALUES ('a'), ('b'), ('a'), ('a'), ('c'), ('b')) AS v (word) GROUP BY word";
    private static final String REPLACING = "ReplacingMergeTree(v, d) ORDER BY ";

    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private TableEnvironment sql = Tables.env("parallelism.default", "2");
    private String table;

    private void declare(String engine) {
        table = db.createTable("(word String, n UInt64, v UInt64, d UInt8, s Int8) ENGINE = " + engine);
        sql.executeSql("CREATE TABLE t (word STRING PRIMARY KEY NOT ENFORCED, n BIGINT)" + Tables.with(db, table));
    }

    private List<String> result() {
        return db.rows("SELECT word, n FROM " + table + " FINAL ORDER BY word");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ReplacingMergeTree ORDER BY word", "CollapsingMergeTree(s) ORDER BY word"})
    void keepsAnAggregateCurrent(String engine) throws Exception {
        declare(engine);
        sql.executeSql(COUNTS).await();

        assertThat(result()).containsExactly("a\t3", "b\t2", "c\t1");
    }

    @Test
    void aRowThatLeavesAFilterIsDeleted() throws Exception {
        declare(REPLACING + "word");
        String query = COUNTS + " HAVING COUNT(*) < 3";
        sql.executeSql(query).await();

        assertThat(result()).containsExactly("b\t2", "c\t1");
        assertThat(sql.explainSql(query, ExplainDetail.JSON_EXECUTION_PLAN)).doesNotContain("Changes by key");
    }

    @ParameterizedTest
    @ValueSource(strings = {REPLACING + "(n, word)", "VersionedCollapsingMergeTree(s, v) ORDER BY word"})
    void aCompiledPlanRetractsRowsThatMove(String engine) throws Exception {
        declare(engine);
        sql.loadPlan(PlanReference.fromJsonString(sql.compilePlanSql(COUNTS).asJsonString()))
                .execute()
                .await();

        assertThat(result()).containsExactly("a\t3", "b\t2", "c\t1");
    }

    @Test
    void retractsRowsThatMoveWhenThePlannerCannotAsk() throws Exception {
        StreamExecutionEnvironment env = Flink.env("parallelism.default", "2");
        StreamTableEnvironment blind = StreamTableEnvironment.create(env);
        declare(REPLACING + "(n, word)");
        try (FaultProxy proxy = FaultProxy.start(db)) {
            blind.executeSql("CREATE TABLE t (word STRING PRIMARY KEY NOT ENFORCED, n BIGINT)"
                    + Tables.with(db, table).replace(db.url(), proxy.url()));
            proxy.refuseConnections();
            blind.createStatementSet().addInsertSql(COUNTS).attachAsDataStream();
            proxy.acceptConnections();
            env.execute();
        }

        assertThat(result()).containsExactly("a\t3", "b\t2", "c\t1");
    }

    @Test
    void refusesAnAppendOnlyTableAtPlanning() {
        declare("MergeTree ORDER BY word");

        assertThatThrownBy(() -> sql.explainSql(COUNTS))
                .isInstanceOf(ValidationException.class)
                .hasMessageContainingAll(
                        "can neither replace nor delete",
                        "ENGINE = ReplacingMergeTree(`version`, `is_deleted`) ORDER BY (`word`)");
    }

    @Test
    void refusesACollapsingTableWhereTheJobCanReplay() {
        sql = Tables.env("execution.checkpointing.interval", "1s");
        declare("CollapsingMergeTree(s) ORDER BY word");

        assertThatThrownBy(() -> sql.executeSql(COUNTS))
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining("exactly-once");
    }

    @Test
    void asksForAPrimaryKey() {
        declare(REPLACING + "word");
        sql.executeSql("ALTER TABLE t DROP PRIMARY KEY");

        assertThatThrownBy(() -> sql.explainSql(COUNTS)).hasMessageContaining("needs a primary key");
    }
}
