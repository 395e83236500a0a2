package io.flinkhouse.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.EmbeddedZooKeeper;
import io.flinkhouse.testkit.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two JobManagers that elect their leader in a real ZooKeeper. Run by {@code compat/high-availability}. */
class HighAvailabilityCheck {
    private static final String CONFIGURATION = """
            high-availability.type: zookeeper
            high-availability.zookeeper.quorum: 127.0.0.1:%d
            high-availability.zookeeper.client.session-timeout: 8000
            high-availability.storageDir: %s
            """;

    static Stream<Release> releases() {
        return Release.chosenOr("1.17.2", "2.3.0");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void exactlyOnceSurvivesAKilledJobManager(Release release, @TempDir Path home) throws Exception {
        Path job = release.line().programsWithConnector();
        try (EmbeddedZooKeeper keeper = EmbeddedZooKeeper.start()) {
            Installation flink = new Installation(
                    release,
                    home,
                    List.of(),
                    home.resolve("checkpoints").toUri().toString(),
                    CONFIGURATION.formatted(keeper.port(), home.resolve("ha").toUri()));
            try (Tables tables = new Tables("exactly_once");
                    Jvm leader = flink.startJobManager();
                    Jvm taskManager = flink.startTaskManager();
                    Jvm client = flink.run("remote", job, tables, "awaiting-kill")) {
                client.awaitThat(() -> tables.count("exactly_once") > 200);
                try (Jvm standby = flink.startJobManager("-Drest.port=" + Loopback.freePort())) {
                    leader.close();
                    // Without a JobManager no checkpoint completes, so only the standby can get the job any further.
                    long before = tables.count("exactly_once");
                    standby.awaitThat(() -> tables.count("exactly_once") > before + 500);
                    assertThat(tables.count("exactly_once")).isLessThan(Tables.ITEMS);
                    Files.createFile(flink.crashMarker());

                    client.await();
                    assertThat(standby.output() + taskManager.output()).doesNotContain("NoClassDefFoundError");
                }
                tables.assertEachHoldsEveryItemOnce();
            }
        }
    }
}
