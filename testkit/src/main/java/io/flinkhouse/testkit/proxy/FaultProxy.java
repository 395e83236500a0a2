package io.flinkhouse.testkit.proxy;

import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.Loopback;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * An HTTP proxy in front of a server that breaks the requests a test picks, and records all of them.
 *
 * <pre>{@code
 * try (FaultProxy proxy = FaultProxy.start(db)) {
 *     proxy.setRule(request -> request.isInsert() && random.nextBoolean() ? Fault.dropReply() : Fault.pass());
 *     runJob(proxy.url());
 * }
 * }</pre>
 *
 * <p>It also serves as a forward proxy, for absolute URIs and CONNECT, to any port of {@code localhost} or
 * {@code 127.0.0.1}. While the server is down, a client's connection is closed with no reply.
 */
public final class FaultProxy implements ClickHouseServer, AutoCloseable {
    private final ClickHouseServer server;
    private final InetSocketAddress serverAddress;
    private final Listener listener = new Listener(this::serve);
    private final Queue<ProxiedRequest> requests = new ConcurrentLinkedQueue<>();
    private final Object ruleLock = new Object();
    private volatile Function<ProxiedRequest, Fault> rule = request -> Fault.pass();
    private boolean closed;

    private FaultProxy(ClickHouseServer server) {
        this.server = server;
        serverAddress = Upstream.addressOf(server.url());
    }

    /** Starts a proxy that passes everything. */
    public static FaultProxy start(ClickHouseServer server) {
        FaultProxy proxy = new FaultProxy(server);
        proxy.acceptConnections();
        return proxy;
    }

    /** Sets what picks the fault for each request. It is called for one request at a time, so it may keep state. */
    public void setRule(Function<ProxiedRequest, Fault> rule) {
        this.rule = rule;
    }

    /** Sets a rule that gives the next inserts these faults, one each, and passes everything else. */
    public void failNextInserts(Fault... faults) {
        Queue<Fault> remaining = new ConcurrentLinkedQueue<>(List.of(faults));
        setRule(request -> request.isInsert() && !remaining.isEmpty() ? remaining.remove() : Fault.pass());
    }

    /** Closes all client connections and refuses new ones. */
    public void refuseConnections() {
        listener.shut();
    }

    /** Refuses connections, returns at once, and comes back by itself after the given time. */
    public void refuseConnectionsFor(Duration outage) {
        refuseConnections();
        CompletableFuture.delayedExecutor(outage.toMillis(), TimeUnit.MILLISECONDS, Listener::spawn)
                .execute(this::acceptConnections);
    }

    /** Listens again on the same port. */
    public synchronized void acceptConnections() {
        if (!closed) {
            listener.open();
        }
    }

    /** Returns the number of client connections. One that its client has just closed may count for a moment more. */
    public int openConnections() {
        return listener.openConnections();
    }

    /** Returns the requests seen so far, in order of arrival. */
    public List<ProxiedRequest> requests() {
        return List.copyOf(requests);
    }

    public List<ProxiedRequest> inserts() {
        return requests.stream().filter(ProxiedRequest::isInsert).collect(Collectors.toList());
    }

    public int port() {
        return listener.port();
    }

    @Override
    public String url() {
        return "http://" + Loopback.HOST + ":" + port();
    }

    @Override
    public String username() {
        return server.username();
    }

    @Override
    public String password() {
        return server.password();
    }

    @Override
    public Map<String, String> parameters() {
        return server.parameters();
    }

    @Override
    public synchronized void close() {
        closed = true;
        listener.shut();
    }

    private void serve(Socket client) throws IOException, InterruptedException {
        InputStream in = new BufferedInputStream(client.getInputStream());
        Exchange exchange;
        do {
            exchange = new Exchange(client, in, serverAddress);
            pickFault(exchange).applyTo(exchange);
        } while (exchange.isReusable());
    }

    private Fault pickFault(Exchange exchange) {
        synchronized (ruleLock) {
            requests.add(exchange.request());
            return exchange.hasDestination()
                    ? rule.apply(exchange.request())
                    : Fault.reply(403, "This proxy forwards to loopback only.");
        }
    }
}
