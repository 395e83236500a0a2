package io.flinkhouse.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JarContentsTest {
    private static final String OURS = "org/apache/flink/connector/clickhouse/";

    /** The documented classes with what they need, and the two libraries whose native code knows their names. */
    private static final List<String> UNRELOCATED = List.of(
            "com/clickhouse/utils/writer/",
            "com/clickhouse/data/",
            "com/clickhouse/config/",
            "com/clickhouse/logging/",
            "com/clickhouse/client/api/",
            "net/jpountz/",
            "com/github/luben/zstd/");

    @ParameterizedTest
    @EnumSource
    void librariesAreRelocatedAndNeitherFlinkNorLoggingIsBundled(Line line) throws IOException {
        List<String> classes = entries(line.jar("all")).stream()
                .filter(name -> name.endsWith(".class"))
                .toList();

        assertThat(classes)
                .filteredOn(name -> !name.startsWith(OURS))
                .allMatch(name -> UNRELOCATED.stream().anyMatch(name::startsWith));
        assertThat(classes)
                .filteredOn(name -> name.startsWith(OURS + "shaded/"))
                .noneMatch(Pattern.compile(
                                "shaded/(org/slf4j|org/apache/log|org/apache/flink|net/jpountz|com/github/luben)")
                        .asPredicate());
        assertThat(classes)
                .contains(
                        "com/clickhouse/data/ClickHouseFormat.class",
                        "com/clickhouse/client/api/ClientConfigProperties.class")
                .contains(OURS + "shaded/com/clickhouse/client/api/Client.class")
                .doesNotContain("com/clickhouse/client/api/Client.class");
    }

    /** Only the transport package is pointed at the private client, so the split holds only if nothing crosses it. */
    @ParameterizedTest
    @EnumSource
    void onlyTheTransportUsesTheClientAndItsTypesStayInside(Line line) {
        String jar = line.jar("all").toString();
        String ownCode = "org\\.apache\\.flink\\.connector\\.clickhouse\\.(?!shaded\\.).*";

        assertThat(Line.tool("jdeps", "-v", "-include", ownCode, "-e", "com\\.clickhouse\\.client\\..*", jar))
                .isBlank();
        assertThat(Line.tool(
                        "jdeps",
                        "-v",
                        "--api-only",
                        "-include",
                        ownCode,
                        "-e",
                        ".*\\.shaded\\.com\\.clickhouse\\..*",
                        jar))
                .isBlank();
    }

    @ParameterizedTest
    @EnumSource
    void noClassNeedsANewerJava(Line line) throws IOException {
        try (JarFile jar = new JarFile(line.jar("all").toFile())) {
            for (JarEntry entry : jar.stream()
                    .filter(each -> each.getName().endsWith(".class"))
                    .toList()) {
                int major = jar.getInputStream(entry).readNBytes(8)[7];
                assertThat(major - 44).as(entry.getName()).isLessThanOrEqualTo(line.java());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void zstdHasNativeCodeForServersAndLaptops(Line line) throws IOException {
        List<String> entries = entries(line.jar("all"));
        for (String platform :
                List.of("linux/amd64", "linux/aarch64", "darwin/x86_64", "darwin/aarch64", "win/amd64")) {
            assertThat(entries).as(platform).anyMatch(name -> name.startsWith(platform + "/libzstd-jni"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyBundledLibraryIsCredited(Line line) throws IOException {
        List<String> bundled = Line.libraries().stream()
                .map(jar -> jar.getParent().getParent().getFileName().toString())
                .filter(artifact -> !artifact.matches("core|flink.*|slf4j-api|jspecify|listenablefuture|.*annotations"))
                .map(artifact -> ":" + artifact)
                .toList();
        try (JarFile jar = new JarFile(line.jar("all").toFile())) {
            assertThat(text(jar, "META-INF/THIRD-PARTY.txt")).contains(bundled).contains(":guava");
            assertThat(text(jar, "META-INF/LICENSE")).contains("Apache License");
            assertThat(text(jar, "META-INF/NOTICE")).contains("Flinkhouse", "Apache HttpClient", "Jackson");
            assertThat(text(jar, "META-INF/NOTICE.txt")).contains("Apache Commons Compress");
        }
    }

    @ParameterizedTest
    @EnumSource
    void thePlainJarsCarryTheLicence(Line line) throws IOException {
        List<Path> own = line.plain().stream()
                .filter(jar -> jar.getFileName().toString().matches("flink(house-core|-connector-clickhouse).*"))
                .toList();
        assertThat(own).hasSize(2);
        for (Path jar : own) {
            assertThat(entries(jar)).as("%s", jar).contains("META-INF/LICENSE", "META-INF/NOTICE");
        }
    }

    @ParameterizedTest
    @EnumSource
    void sourcesAndJavadocAreBuilt(Line line) throws IOException {
        assertThat(entries(line.jar("sources")))
                .contains(OURS + "sink/ClickHouseSink.java", OURS + "internal/adapter/SinkAdapter.java");
        if (System.getProperty("quick") == null) {
            assertThat(entries(line.jar("javadoc")))
                    .contains(OURS + "sink/ClickHouseSink.html")
                    .noneMatch(name -> name.contains("/internal/"));
        }
    }

    private static List<String> entries(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            return jar.stream().map(JarEntry::getName).toList();
        }
    }

    private static String text(JarFile jar, String name) throws IOException {
        return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
    }
}
