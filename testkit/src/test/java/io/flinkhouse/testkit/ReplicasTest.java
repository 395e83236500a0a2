package io.flinkhouse.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReplicasTest {
    @AutoClose
    static final EmbeddedZooKeeper keeper = EmbeddedZooKeeper.start();

    @AutoClose
    static final EmbeddedClickHouse first =
            EmbeddedClickHouse.builder().laggingReplicaIn(keeper).start();

    @AutoClose
    static final EmbeddedClickHouse second =
            EmbeddedClickHouse.builder().laggingReplicaIn(keeper).start();

    @Test
    void replicasShareTokensAndKeepTheirOwnParts() {
        for (ClickHouseServer server : List.of(first, second)) {
            server.execute("CREATE TABLE t (id UInt64) ENGINE = ReplicatedMergeTree('/t', '{replica}') ORDER BY id");
        }
        for (ClickHouseServer server : List.of(first, second)) {
            server.execute("INSERT INTO t SETTINGS async_insert = 0, insert_deduplication_token = 'a' VALUES (1)");
        }

        assertThat(first.queryLong("SELECT count() FROM t")).isOne();
        assertThat(second.queryLong("SELECT count() FROM t")).isZero();
    }

    @Test
    void nginxDealsRequestsInTurn() {
        assumeTrue(Nginx.isInstalled(), "nginx is not installed.");
        try (Nginx nginx = Nginx.inFrontOf(List.of(first, second))) {
            assertThat(nginx.query("SELECT getMacro('replica')"))
                    .isNotEqualTo(nginx.query("SELECT getMacro('replica')"));
        }
    }
}
