package io.flinkhouse.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same jar and the same compiled programs, on each Flink of a line. */
class ReleasesTest {
    static Stream<Release> releases() {
        return Release.chosenOr("1.17.2", "1.20.3", "2.0.0", "2.3.0");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyInterfaceWrites(Release release, @TempDir Path home) throws Exception {
        Installation flink = new Installation(release, home, List.of());
        try (Tables tables = new Tables("convertor", "csv", "lz4", "zstd", "exactly_once", "from_sql", "from_catalog")
                .behindNginx()) {
            flink.run(
                            "local",
                            release.line().programsWithConnector(),
                            tables,
                            "documented",
                            "builder",
                            "failing-once",
                            "sql",
                            "catalog")
                    .await();

            assertThat(flink.crashMarker()).exists();
            tables.assertEachHoldsEveryItemOnce();
        }
    }
}
