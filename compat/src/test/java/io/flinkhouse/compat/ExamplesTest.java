package io.flinkhouse.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The example jobs as an IDE runs them: one flat class path, with none of Flink's table classes. */
class ExamplesTest {
    private static final String JOBS = "io.flinkhouse.examples.jobs.";

    static Stream<Release> releases() {
        return Release.chosenOr("1.17.2", "2.0.0");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void covidOnMadeUpRowsWithThePlainArtifact(Release release) throws Exception {
        assertThat(run(release, release.line().plain(), "CovidCsvJob"))
                .contains("rows=10000\tlocations=20\tconfirmed=45000\twithout_tests=2000");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void covidOnAFileWithTheAllJar(Release release, @TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("epidemiology.csv"), """
                date,location_key,new_confirmed,new_deceased,new_recovered,new_tested,cumulative_confirmed,\
                cumulative_deceased,cumulative_recovered,cumulative_tested
                2021-05-01,XA,12,0,,,40,1,,
                2021-05-01,XB_1,-2,0,3,90,7,0,3,500
                """);
        assertThat(run(release, List.of(release.line().jar("all")), "CovidCsvJob", file.toString()))
                .contains("rows=2\tlocations=2\tconfirmed=10\twithout_tests=1");
    }

    static Stream<Release> oneRelease() {
        return Release.chosenOr("2.0.0");
    }

    @ParameterizedTest
    @MethodSource("oneRelease")
    void pojos(Release release) throws Exception {
        assertThat(run(release, release.line().plain(), "PojoJob"))
                .contains("views=10000\tusers=100\tlast_day=2025-01-07");
    }

    @ParameterizedTest
    @MethodSource("oneRelease")
    void exactlyOnceWithDeadLetters(Release release, @TempDir Path staging) throws Exception {
        assertThat(run(
                        release,
                        release.line().plain(),
                        "ExactlyOnceJob",
                        staging.toUri().toString()))
                .contains("orders=9990\tids=9990", "rejected=10\twhy=Cannot write 300 to column quantity");
    }

    static Stream<Line> lines() {
        return oneRelease().map(Release::line).distinct();
    }

    @ParameterizedTest
    @MethodSource("lines")
    void kafka(Line line, @TempDir Path folder) throws Exception {
        String classPath = classPath(line, line.plain(), line.ideWithKafka());
        try (Tables tables = new Tables();
                KafkaBroker broker = new KafkaBroker(folder)) {
            broker.send("logins", IntStream.range(0, 1000).mapToObj(id -> "{\"id\": " + id + ", \"name\": \"login\"}"));
            broker.send("logins", Stream.of("{\"id\": -1}", "not JSON"));
            String staging = folder.resolve("staging").toUri().toString();

            try (Jvm job = line.oldest()
                    .start(classPath, tables.environment(), JOBS + "KafkaJob", broker.address(), "logins", staging)) {
                job.awaitThat(() ->
                        tables.count("example_messages") >= 1000 && tables.count("example_rejected_messages") >= 2);
            }
            assertThat(tables.query(
                            "SELECT count(), uniqExact(id), max(id), groupUniqArray(name) FROM example_messages"))
                    .isEqualTo("1000\t1000\t999\t['login']");
            assertThat(tables.count("example_rejected_messages")).isEqualTo(2);
        }
    }

    private static String run(Release release, List<Path> connector, String job, String... arguments) throws Exception {
        try (Tables tables = new Tables()) {
            return release.start(
                            classPath(release.line(), connector, release.ide()),
                            tables.environment(),
                            JOBS + job,
                            arguments)
                    .await();
        }
    }

    private static String classPath(Line line, List<Path> connector, List<Path> flink) throws Exception {
        return line.examples() + File.pathSeparator + ClassPaths.join(connector, flink);
    }
}
