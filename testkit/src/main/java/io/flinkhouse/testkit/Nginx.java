package io.flinkhouse.testkit;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real nginx on loopback that deals requests to servers in turn, speaking HTTP/1.0 to them. Tests that need it
 * assume {@link #isInstalled}.
 */
public final class Nginx implements ClickHouseServer, AutoCloseable {
    private final ServerProcess process = new ServerProcess("nginx");
    private final int port = Loopback.freePort();
    private final ClickHouseServer first;

    private Nginx(ClickHouseServer first) {
        this.first = first;
    }

    public static boolean isInstalled() {
        return program().isPresent();
    }

    private static Optional<Path> program() {
        return Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(directory -> Path.of(directory, "nginx"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The servers must have the same login. */
    public static Nginx inFrontOf(List<? extends ClickHouseServer> servers) {
        Nginx nginx = new Nginx(servers.get(0));
        String upstream = servers.stream()
                .map(server -> "server " + URI.create(server.url()).getAuthority() + " fail_timeout=1s;")
                .collect(Collectors.joining(" "));
        Path config = nginx.process.write(
                "nginx.conf",
                String.join(
                        "\n",
                        "daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {}",
                        "http {",
                        "  access_log off; client_max_body_size 0;",
                        "  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;",
                        "  uwsgi_temp_path temp; scgi_temp_path temp;",
                        "  upstream clickhouse { " + upstream + " }",
                        "  server {",
                        "    listen " + Loopback.HOST + ":" + nginx.port + ";",
                        "    location / { proxy_pass http://clickhouse; proxy_http_version 1.0; }",
                        "  }",
                        "}"));
        nginx.process.start(
                new ProcessBuilder(
                        program().orElseThrow().toString(),
                        "-p",
                        nginx.process.directory.toString(),
                        "-e",
                        "stderr",
                        "-c",
                        config.toString()),
                nginx::isListening);
        return nginx;
    }

    private boolean isListening() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public String url() {
        return "http://" + Loopback.HOST + ":" + port;
    }

    @Override
    public String username() {
        return first.username();
    }

    @Override
    public String password() {
        return first.password();
    }

    @Override
    public void close() {
        process.close();
    }
}
