package io.flinkhouse.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.benchmarks.data.DataSet;
import io.flinkhouse.benchmarks.data.Lines;
import io.flinkhouse.benchmarks.job.Job;
import io.flinkhouse.benchmarks.job.Kind;
import io.flinkhouse.testkit.ClickHouseServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A figure counts only if this check would have caught a contender that cheated. */
class TargetTest {
    private static final int ROWS = 50;

    @Test
    void onlyTheExactRowsPass() {
        List<List<Object>> pool = DataSet.METRICS.pool().toList();
        List<String> lines = IntStream.range(0, ROWS)
                .mapToObj(id -> id + Lines.csvAfterId(pool.get(id)))
                .toList();
        List<String> doubled = new ArrayList<>(lines);
        doubled.set(1, lines.get(0));
        List<String> altered = new ArrayList<>(lines);
        altered.set(1, 1 + Lines.csvAfterId(pool.get(0)));

        try (Servers servers = new Servers()) {
            for (TableKind table : List.of(TableKind.MERGETREE, TableKind.NULL)) {
                assertThatCode(() -> verify(servers, table, lines)).doesNotThrowAnyException();
                assertThatThrownBy(() -> verify(servers, table, lines.subList(1, ROWS)))
                        .hasMessageContaining("rows=49");
                assertThatThrownBy(() -> verify(servers, table, doubled)).hasMessageContaining("checksum");
            }
            assertThatThrownBy(() -> verify(servers, TableKind.MERGETREE, altered))
                    .hasMessageContaining("checksum");
        }
    }

    private static void verify(Servers servers, TableKind table, List<String> lines) {
        try (Target target = servers.newTarget(Kind.CSV, DataSet.METRICS, table)) {
            Job.Login login = target.login();
            ClickHouseServer.at(login.url(), login.username(), login.password())
                    .inDatabase(Job.DATABASE)
                    .execute(
                            "INSERT INTO " + Job.TABLE + " FORMAT CSV",
                            String.join("\n", lines).getBytes(UTF_8));
            target.verify(ROWS);
        }
    }
}
