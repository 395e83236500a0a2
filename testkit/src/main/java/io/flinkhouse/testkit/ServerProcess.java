package io.flinkhouse.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A server in a child process, with a scratch directory. Both end with this JVM at the latest. */
final class ServerProcess implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    final Path directory;
    private final String name;
    private final Thread closeOnExit = new Thread(this::destroy, "server-cleanup");
    private volatile @Nullable Process process;

    ServerProcess(String name) {
        this.name = name;
        directory = Directories.createTemporary("flinkhouse-" + name + "-");
        Runtime.getRuntime().addShutdownHook(closeOnExit);
    }

    /** The command for a small JVM. */
    static ProcessBuilder java(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData"));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }

    /** Starts the process and waits until it is ready. */
    synchronized void start(ProcessBuilder command, BooleanSupplier isReady) {
        try {
            Process started = command.directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(outputFile().toFile())
                    .start();
            process = started;
            long begin = System.nanoTime();
            while (!started.waitFor(25, TimeUnit.MILLISECONDS) && System.nanoTime() - begin < START_TIMEOUT.toNanos()) {
                if (isReady.getAsBoolean()) {
                    return;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + name + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while starting " + name + ".", e);
        }
        throw new IllegalStateException("The embedded " + name + " did not start: " + output());
    }

    Path write(String file, String content) {
        try {
            Path path = directory.resolve(file);
            Files.createDirectories(requireNonNull(path.getParent()));
            return Files.writeString(path, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Duration cpuTime() {
        return requireNonNull(process)
                .info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException("The embedded " + name + " is not running."));
    }

    boolean isRunning() {
        Process current = process;
        return current != null && current.isAlive();
    }

    String output() {
        try {
            return new String(Files.readAllBytes(outputFile()), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path outputFile() {
        return directory.resolve("output.log");
    }

    /** Sends SIGKILL and waits until the process is gone. */
    void kill() {
        Process current = process;
        if (current != null) {
            // Process.destroyForcibly would also close the pipe.
            current.toHandle().destroyForcibly();
            current.onExit().join();
        }
    }

    /** Closes the standard input, and waits for the process to end by itself. */
    void endInput() {
        Process current = requireNonNull(process);
        try {
            current.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        current.onExit().join();
    }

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
}
