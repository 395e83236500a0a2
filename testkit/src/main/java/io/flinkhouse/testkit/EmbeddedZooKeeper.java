package io.flinkhouse.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

/**
 * A real ZooKeeper in a child process on loopback, for replicated tables.
 *
 * <pre>{@code
 * EmbeddedZooKeeper keeper = EmbeddedZooKeeper.start();
 * EmbeddedClickHouse server = EmbeddedClickHouse.builder().soleReplicaIn(keeper).start();
 * server.execute("CREATE TABLE t (id UInt64) ENGINE = ReplicatedMergeTree('/t', '{replica}') ORDER BY id");
 * }</pre>
 */
public final class EmbeddedZooKeeper implements AutoCloseable {
    private final ServerProcess process = new ServerProcess("ZooKeeper");
    private final int port = Loopback.freePort();

    private EmbeddedZooKeeper() {}

    public static EmbeddedZooKeeper start() {
        EmbeddedZooKeeper keeper = new EmbeddedZooKeeper();
        keeper.restart();
        return keeper;
    }

    public int port() {
        return port;
    }

    /** Ends the process with SIGKILL. The data stays. */
    public void kill() {
        process.kill();
    }

    /** Kills the process if it runs, and starts it again with the same data and port. */
    public synchronized void restart() {
        kill();
        // Without forceSync a write still survives the end of the process, if not that of the machine.
        Path config = process.write(
                "zoo.cfg",
                String.join(
                        "\n",
                        "dataDir=" + process.directory.resolve("data"),
                        "clientPort=" + port,
                        "clientPortAddress=" + Loopback.HOST,
                        "admin.enableServer=false",
                        "tickTime=200",
                        "maxSessionTimeout=60000",
                        "maxClientCnxns=0",
                        "preAllocSize=1024",
                        "forceSync=no"));
        process.start(
                ServerProcess.java(List.of(
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-Dzookeeper.jmx.log4j.disable=true",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ZooKeeperMain.class.getName(),
                        config.toString())),
                this::isServing);
    }

    private boolean isServing() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(1000);
            socket.getOutputStream().write("srvr".getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII).contains("Mode: standalone");
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        process.close();
    }
}
