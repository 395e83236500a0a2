package io.flinkhouse.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** Another release of ClickHouse's engine behind an HTTP front, which {@code compat/engines} puts in the server's place. */
final class OtherEngine {
    private static final String FRONT = System.getenv("FLINKHOUSE_FRONT");

    private OtherEngine() {}

    static boolean isChosen() {
        return FRONT != null;
    }

    /** @param plain whether the server has no configuration of its own; the test is skipped if it has */
    static ProcessBuilder command(Path data, int port, boolean plain) {
        assumeTrue(plain, "the front has no users, clusters or Keeper");
        return new ProcessBuilder(
                "python3", FRONT, System.getenv("FLINKHOUSE_WHEEL"), data.toString(), Integer.toString(port));
    }
}
