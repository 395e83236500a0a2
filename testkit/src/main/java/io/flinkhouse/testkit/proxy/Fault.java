package io.flinkhouse.testkit.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** What a {@link FaultProxy} does with one request. */
public final class Fault {
    private interface Action {
        void run(Exchange exchange) throws IOException, InterruptedException;
    }

    private static final Set<String> CHPROXY_PASSES = Set.of(
            "query",
            "database",
            "default_format",
            "client_protocol_version",
            "compress",
            "decompress",
            "enable_http_compression",
            "max_result_rows",
            "extremes",
            "result_overflow_mode",
            "session_id",
            "session_timeout",
            "log_comment");

    private final String description;
    private final Action action;

    private Fault(String description, Action action) {
        this.description = description;
        this.action = action;
    }

    /** Forwards the request and its reply. */
    public static Fault pass() {
        return new Fault("pass", Exchange::relay);
    }

    /** Waits, then passes. */
    public static Fault delay(Duration duration) {
        return new Fault("pass after " + duration, exchange -> {
            Thread.sleep(duration.toMillis());
            exchange.relay();
        });
    }

    /** Lets the server finish the request, then closes the client's connection with no reply. */
    public static Fault dropReply() {
        return new Fault("drop reply", Exchange::forwardAndDiscardReply);
    }

    /** Lets the server finish the request, then stays silent until the client gives up. */
    public static Fault withholdReply() {
        return new Fault("withhold reply", exchange -> {
            exchange.forwardAndDiscardReply();
            exchange.awaitHangUp();
        });
    }

    /** Gives the server half of the body, then closes both connections. */
    public static Fault cutRequest() {
        return new Fault("cut request", Exchange::forwardHalf);
    }

    /** Reads no more until the client gives up. Its write blocks once the socket buffers, a few MB, are full. */
    public static Fault stall() {
        return new Fault("stall", Exchange::stall);
    }

    /** Reads the request, forwards nothing, and stays silent until the client gives up. */
    public static Fault neverReply() {
        return new Fault("never reply", exchange -> {
            exchange.readBody();
            exchange.awaitHangUp();
        });
    }

    public static Fault reply(int status, String body) {
        return reply(status, Map.of(), body);
    }

    /** Reads the request and answers it without asking the server. */
    public static Fault reply(int status, Map<String, String> headers, String body) {
        return new Fault("reply " + status, exchange -> exchange.reply(status, headers, body.getBytes(UTF_8)));
    }

    /** Answers as ClickHouse does when it rejects a request, without asking the server. */
    public static Fault serverError(int status, int code, String message) {
        return reply(
                status,
                Map.of("X-ClickHouse-Exception-Code", Integer.toString(code)),
                "Code: " + code + ". DB::Exception: " + message + "\n");
    }

    /** Passes, promises to keep the connection alive, and closes it, which leaves a stale one in the client's pool. */
    public static Fault closeAfterReply() {
        return new Fault("close after reply", exchange -> {
            exchange.relay();
            exchange.closeAfterwards();
        });
    }

    /** Passes as a proxy that speaks HTTP/1.0 to the server does, which takes any end of the reply for a clean one. */
    public static Fault passOverHttp10(UnaryOperator<byte[]> changeReply) {
        return new Fault("pass over HTTP/1.0", exchange -> exchange.relayOverHttp10(changeReply));
    }

    /** Returns this fault behind a gateway like chproxy: it drops most URL parameters and gives its own query id. */
    public Fault behindGateway() {
        return new Fault(description + " behind a gateway", exchange -> {
            exchange.parameters.keySet().removeIf(name -> !CHPROXY_PASSES.contains(name) && !name.startsWith("param_"));
            exchange.parameters.put("query_id", UUID.randomUUID().toString());
            action.run(exchange);
        });
    }

    /** Returns this fault with a setting that holds unless the statement has its own, as one of a profile does. */
    public Fault underProfile(String name, String value) {
        return new Fault(description + " under " + name + "=" + value, exchange -> {
            exchange.parameters.putIfAbsent(name, value);
            action.run(exchange);
        });
    }

    /** Returns this fault with the statement changed on its way. */
    public Fault withStatement(UnaryOperator<String> change) {
        return new Fault(description + " with another statement", exchange -> {
            exchange.rewriteStatement(change);
            action.run(exchange);
        });
    }

    /** Returns this fault with a setting, such as {@code insert_deduplication_token}, kept from the server. */
    public Fault withoutParameter(String name) {
        return new Fault(description + " without " + name, exchange -> {
            exchange.strip(name);
            action.run(exchange);
        });
    }

    /** Returns this fault with another value for one of the request's settings. */
    public Fault withParameter(String name, String value) {
        return new Fault(description + " with " + name + "=" + value, exchange -> {
            exchange.replace(name, value);
            action.run(exchange);
        });
    }

    void applyTo(Exchange exchange) throws IOException, InterruptedException {
        action.run(exchange);
    }

    @Override
    public String toString() {
        return description;
    }
}
