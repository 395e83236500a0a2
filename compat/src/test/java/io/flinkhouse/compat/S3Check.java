package io.flinkhouse.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Loopback;
import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checkpoints and staged batches on a real S3 server, MinIO, through Flink's own plugins. Run by {@code compat/s3}. */
class S3Check {
    private static final String CONFIGURATION = """
            s3.endpoint: http://127.0.0.1:%d
            s3.path.style.access: true
            s3.path-style-access: true
            s3.access-key: flink
            s3.secret-key: %s
            security.delegation.tokens.enabled: false
            """;

    private final int port = Loopback.freePort();
    private final String secret = UUID.randomUUID().toString();

    @ParameterizedTest
    @CsvSource({"1.17.2, flink-s3-fs-hadoop", "2.3.0, flink-s3-fs-hadoop", "2.3.0, flink-s3-fs-presto"})
    void exactlyOnceSurvivesAKilledTaskManager(String version, String plugin, @TempDir Path home, @TempDir Path disk)
            throws Exception {
        Release release = new Release(version);
        Installation flink = new Installation(
                release,
                home,
                List.of(release.line().jar("all")),
                "s3://bucket/checkpoints",
                CONFIGURATION.formatted(port, secret));
        flink.addPlugin(plugin);
        Path job = release.line().programs();
        try (Jvm minio = startMinio(disk)) {
            minio.awaitThat(this::isReady);
            File bucket = Files.createDirectory(disk.resolve("bucket")).toFile();
            try (Tables tables = new Tables("exactly_once");
                    Jvm jobManager = flink.startJobManager();
                    Jvm first = flink.startTaskManager();
                    Jvm client = flink.run("remote", job, tables, "awaiting-kill")) {
                client.awaitThat(() -> tables.count("exactly_once") > 200 && stagedBatches(bucket) > 0);
                first.close();
                assertThat(tables.count("exactly_once")).isLessThan(Tables.ITEMS);
                Files.createFile(flink.crashMarker());

                try (Jvm second = flink.startTaskManager()) {
                    client.await();
                    assertThat(jobManager.output() + second.output()).doesNotContain("NoClassDefFoundError");
                }
                tables.assertEachHoldsEveryItemOnce();
            }
        }
    }

    private Jvm startMinio(Path disk) throws IOException {
        return new Jvm(
                "minio",
                List.of(
                        "minio",
                        "server",
                        "--address",
                        Loopback.HOST + ":" + port,
                        "--certs-dir",
                        disk + "/.certs",
                        disk.toString()),
                Map.of(
                        "MINIO_ROOT_USER",
                        "flink",
                        "MINIO_ROOT_PASSWORD",
                        secret,
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_UPDATE",
                        "off"));
    }

    private boolean isReady() {
        try {
            URI health = URI.create("http://" + Loopback.HOST + ":" + port + "/minio/health/cluster");
            return ((HttpURLConnection) health.toURL().openConnection()).getResponseCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** MinIO keeps each object as a directory of its name. The job may be deleting some meanwhile. */
    private static long stagedBatches(File directory) {
        File[] children = directory.listFiles();
        return directory.getName().startsWith("batch-")
                ? 1
                : Stream.of(children == null ? new File[0] : children)
                        .mapToLong(S3Check::stagedBatches)
                        .sum();
    }
}
