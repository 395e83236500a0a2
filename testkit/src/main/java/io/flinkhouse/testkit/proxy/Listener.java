package io.flinkhouse.testkit.proxy;

import io.flinkhouse.testkit.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A loopback port that serves each connection on a thread of its own, and can be shut and opened again. */
final class Listener {
    /** Serves one connection, which is closed afterwards. */
    interface Handler {
        void serve(Socket client) throws IOException, InterruptedException;
    }

    private final int port = Loopback.freePort();
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final Handler handler;
    private @Nullable ServerSocket socket;
    private CompletableFuture<Void> accepting = CompletableFuture.completedFuture(null);

    Listener(Handler handler) {
        this.handler = handler;
    }

    /** All proxy threads share a name, so that a check for leaked threads can leave them out. */
    static void spawn(Runnable task) {
        Thread thread = new Thread(task, "testkit-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void hangUp(Socket socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is unusable either way.
        }
    }

    int port() {
        return port;
    }

    int openConnections() {
        return clients.size();
    }

    synchronized void open() {
        if (socket != null) {
            return;
        }
        try {
            ServerSocket opened = Loopback.listen(port);
            socket = opened;
            accepting = CompletableFuture.runAsync(() -> acceptAll(opened), Listener::spawn);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Frees the port and closes every client connection. */
    synchronized void shut() {
        if (socket == null) {
            return;
        }
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        socket = null;
        // The port stays bound until the accepting thread has woken.
        accepting.join();
        clients.forEach(Listener::hangUp);
    }

    private void acceptAll(ServerSocket from) {
        try {
            while (true) {
                Socket client = from.accept();
                clients.add(client);
                spawn(() -> serve(client));
            }
        } catch (IOException ignored) {
            // The port was shut.
        }
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            handler.serve(client);
        } catch (IOException | InterruptedException ignored) {
            // One side went away, and closing tells the other.
        } finally {
            clients.remove(client);
        }
    }
}
