package io.flinkhouse.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.stream.Stream;

/** For tests that also run on other releases of ClickHouse than the embedded one. */
public final class Releases {
    private Releases() {}

    /** @param release such as 24.8 */
    public static boolean isAtLeast(ClickHouseServer server, String release) {
        return Arrays.compare(numbers(server.query("SELECT version()")), numbers(release)) >= 0;
    }

    /** Skips the test on an older server. */
    public static void assumeAtLeast(ClickHouseServer server, String release) {
        assumeTrue(isAtLeast(server, release), "needs ClickHouse " + release);
    }

    private static int[] numbers(String version) {
        return Stream.of(version.split("\\.")).mapToInt(Integer::parseInt).toArray();
    }
}
