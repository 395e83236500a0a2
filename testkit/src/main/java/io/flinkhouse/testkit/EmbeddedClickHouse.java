package io.flinkhouse.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.jna.NativeLibrary;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A real ClickHouse in a child process that listens on loopback only and ends with this JVM. Its user has every grant
 * and a password; {@code system.query_log} is on. Replicated engines, HTTPS and {@code CREATE USER} do not work.
 *
 * <p>A client that resets its connection while the server replies can abort the process, so a test of faults takes a
 * server of its own. A failed login on the TCP port, as by {@code remote()}, leaves it refusing statements too.
 */
public final class EmbeddedClickHouse implements ClickHouseServer, AutoCloseable {
    static final String USERNAME = "flinkhouse";
    /** The same for all servers of a JVM, so that they can stand in for each other. */
    static final String RANDOM_PASSWORD = "pw-" + UUID.randomUUID();

    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    // The last statement keeps the server up until the parent's end of the pipe closes.
    private static final String SERVE = "SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;"
            + " SELECT count() FROM file('/dev/stdin', 'LineAsString')";

    private final Path directory = Directories.createTemporary("flinkhouse-clickhouse-");
    private final Thread closeOnExit = new Thread(this::destroy, "embedded-clickhouse-cleanup");
    private final String timeZone;
    private final String password;
    private final int httpPort = Loopback.freePort();
    private final int tcpPort;
    private volatile @Nullable Process process;

    private EmbeddedClickHouse(Builder builder) {
        timeZone = builder.timeZone;
        password = builder.password;
        tcpPort = builder.tcpPort != 0 ? builder.tcpPort : Loopback.freePort();
    }

    /** Starts a server with the defaults: UTC and free ports. */
    public static EmbeddedClickHouse start() {
        return builder().start();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String url() {
        return "http://" + Loopback.HOST + ":" + httpPort;
    }

    @Override
    public String username() {
        return USERNAME;
    }

    @Override
    public String password() {
        return password;
    }

    /** Returns the processor time used since the last start. */
    public Duration cpuTime() {
        return requireNonNull(process)
                .info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException("The embedded ClickHouse is not running."));
    }

    public boolean isRunning() {
        Process current = process;
        return current != null && current.isAlive();
    }

    /** Returns what the process has printed, which tells why it ended if it did so by itself. */
    public String output() {
        try {
            return new String(Files.readAllBytes(outputFile()), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the process with SIGKILL and waits until it is gone. The data stays. */
    public void kill() {
        Process current = process;
        if (current != null) {
            // Process.destroyForcibly would also close the pipe.
            current.toHandle().destroyForcibly();
            current.onExit().join();
        }
    }

    /** Kills the process if it runs, and starts it again with the same data and ports and an empty query log. */
    public synchronized void restart() {
        kill();
        try {
            Process started = launch(ChdbLibrary.locate());
            process = started;
            awaitReady(started);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start the embedded ClickHouse: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while starting the embedded ClickHouse.", e);
        }
    }

    /** Ends the process and deletes its data. */
    @Override
    public void close() {
        destroy();
        try {
            Runtime.getRuntime().removeShutdownHook(closeOnExit);
        } catch (IllegalStateException ignored) {
            // The JVM is already shutting down.
        }
    }

    private synchronized void destroy() {
        kill();
        Directories.delete(directory);
    }

    private Process launch(Path library) throws IOException {
        // This build cannot load an earlier query_log, and starts no new one while the old files are there.
        Directories.delete(directory.resolve("data/data/system"));
        ProcessBuilder child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-Xint",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-cp",
                        locationOf(ChdbMain.class) + File.pathSeparator + locationOf(NativeLibrary.class),
                        ChdbMain.class.getName(),
                        library.toString(),
                        "clickhouse",
                        "--path=" + directory.resolve("data"),
                        "--config-file=" + directory.resolve("config.xml"),
                        "--listen_host=" + Loopback.HOST,
                        "--http_port=" + httpPort,
                        "--tcp_port=" + tcpPort,
                        "--query=" + SERVE)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(outputFile().toFile());
        child.environment().put("TZ", timeZone);
        child.environment().put("FLINKHOUSE_PASSWORD", password);
        return child.start();
    }

    private void awaitReady(Process started) throws InterruptedException {
        long begin = System.nanoTime();
        while (!started.waitFor(25, TimeUnit.MILLISECONDS)) {
            try {
                execute("SELECT 1");
                return;
            } catch (UncheckedIOException notListening) {
                if (System.nanoTime() - begin > START_TIMEOUT.toNanos()) {
                    break;
                }
            }
        }
        throw new IllegalStateException("The embedded ClickHouse did not start: " + output());
    }

    private Path outputFile() {
        return directory.resolve("output.log");
    }

    /** ClickHouse merges the files of NAME.d into NAME.xml. */
    private void writeConfiguration(String name, CharSequence additions) {
        try (InputStream base = requireNonNull(EmbeddedClickHouse.class.getResourceAsStream(name + ".xml"))) {
            Files.copy(base, directory.resolve(name + ".xml"));
            Path overrides = Files.createDirectory(directory.resolve(name + ".d"));
            Files.writeString(overrides.resolve("additions.xml"), "<clickhouse>" + additions + "</clickhouse>");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path locationOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** The settings of a server that is yet to start. */
    public static final class Builder {
        private final StringBuilder usersXml = new StringBuilder();
        private final StringBuilder configXml = new StringBuilder();
        private String timeZone = "UTC";
        private String password = RANDOM_PASSWORD;
        private int tcpPort;

        private Builder() {}

        public Builder timeZone(String timeZone) {
            this.timeZone = timeZone;
            return this;
        }

        /** Replaces the random password of the user {@code flinkhouse}. */
        public Builder password(String password) {
            this.password = password;
            return this;
        }

        /** Merges elements such as {@code <users>} and {@code <profiles>}, with no root around them, into users.xml. */
        public Builder usersXml(String elements) {
            usersXml.append(elements);
            return this;
        }

        /** Merges elements such as {@code <remote_servers>}, with no root around them, into config.xml. */
        public Builder configXml(String elements) {
            configXml.append(elements);
            return this;
        }

        /** The servers of a cluster must know each other's native ports before they start. */
        Builder tcpPort(int tcpPort) {
            this.tcpPort = tcpPort;
            return this;
        }

        /** Starts the server, after fetching its library if this is the first time, and waits until it answers. */
        public EmbeddedClickHouse start() {
            EmbeddedClickHouse server = new EmbeddedClickHouse(this);
            Runtime.getRuntime().addShutdownHook(server.closeOnExit);
            try {
                server.writeConfiguration("config", configXml);
                server.writeConfiguration("users", usersXml);
                server.restart();
                return server;
            } catch (RuntimeException e) {
                server.close();
                throw e;
            }
        }
    }
}
