package io.flinkhouse.testkit.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * One request on a client's connection, and the steps that faults are made of. The body is read before the server is
 * contacted, over a connection of its own, so a client that breaks off never reaches the server.
 */
final class Exchange {
    private final Socket client;
    private final InputStream in;
    private final OutputStream out;
    private final HttpHead head;
    private final ProxiedRequest request;
    private final String path;
    private final Optional<InetSocketAddress> destination;
    /** What the server will get in the URL. */
    final Map<String, String> parameters;

    private UnaryOperator<String> statementInBody = UnaryOperator.identity();
    private boolean reusable;

    /** Waits for the head of the client's next request. */
    Exchange(Socket client, InputStream in, InetSocketAddress server) throws IOException {
        this.client = client;
        this.in = in;
        out = client.getOutputStream();
        head = HttpHead.read(in);
        request = new ProxiedRequest(head);
        parameters = new LinkedHashMap<>(request.urlParameters());
        if (request.target().startsWith("/")) {
            path = request.target();
            destination = Optional.of(server);
        } else {
            URI uri = URI.create(isConnect() ? "//" + request.target() : request.target());
            path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
            destination = Upstream.loopbackAddressOf(uri);
        }
    }

    ProxiedRequest request() {
        return request;
    }

    boolean hasDestination() {
        return destination.isPresent();
    }

    /** Returns whether the client got a whole reply and may send another request. */
    boolean isReusable() {
        return reusable && !head.has("Connection", "close");
    }

    void closeAfterwards() {
        reusable = false;
    }

    /** Keeps a setting from the server, whether the URL or the insert's SETTINGS clause has it. */
    void strip(String name) {
        parameters.remove(name);
        parameters.computeIfPresent(
                "query",
                (key, query) -> ProxiedRequest.SETTING
                        .matcher(query)
                        .replaceAll(setting -> setting.group(1).equals(name) ? "\0" : "$0")
                        .replaceAll("\0,|,\0| SETTINGS \0(?!,)", ""));
    }

    void replace(String name, String value) {
        strip(name);
        parameters.put(name, value);
    }

    /** Changes the statement, in the URL or else in the body. */
    void rewriteStatement(UnaryOperator<String> change) {
        if (parameters.computeIfPresent("query", (key, query) -> change.apply(query)) == null) {
            statementInBody = change;
        }
    }

    byte[] readBody() throws IOException {
        if (head.has("Expect", "100-continue")) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
        }
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        head.copyBody(in, buffer);
        byte[] body = buffer.toByteArray();
        request.recordBody(body);
        return parameters.containsKey("query")
                ? body
                : statementInBody.apply(new String(body, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    void relay() throws IOException {
        byte[] body = readBody();
        try (Upstream server = new Upstream(destination.orElseThrow())) {
            if (isConnect()) {
                new HttpHead("HTTP/1.1 200 Connection established", Map.of()).write(out);
                server.tunnel(in, out);
            } else {
                send(server, body.length, body, body.length);
                relayReply(server);
            }
        }
    }

    /** The reply of a server that is spoken to in HTTP/1.0 has no framing, so whatever came is passed on as whole. */
    void relayOverHttp10(UnaryOperator<byte[]> changeReply) throws IOException {
        byte[] body = readBody();
        try (Upstream server = new Upstream(destination.orElseThrow())) {
            head.headers.put("Connection", "close");
            send(server, "HTTP/1.0", body.length, body, body.length);
            HttpHead reply = HttpHead.read(server.in);
            byte[] content = changeReply.apply(server.in.readAllBytes());
            reply.headers.put("Content-Length", Integer.toString(content.length));
            reply.write(out);
            out.write(content);
        }
    }

    void forwardAndDiscardReply() throws IOException {
        byte[] body = readBody();
        try (Upstream server = new Upstream(destination.orElseThrow())) {
            send(server, body.length, body, body.length);
            HttpHead.read(server.in).copyBody(server.in, OutputStream.nullOutputStream());
        }
    }

    void forwardHalf() throws IOException {
        byte[] body = readBody();
        try (Upstream server = new Upstream(destination.orElseThrow())) {
            send(server, body.length + 1, body, body.length / 2);
        }
    }

    void reply(int status, Map<String, String> headers, byte[] body) throws IOException {
        readBody();
        HttpHead reply = new HttpHead("HTTP/1.1 " + status + " Injected", headers);
        reply.headers.putIfAbsent("Content-Length", Integer.toString(body.length));
        reply.write(out);
        out.write(body);
        reusable = !reply.has("Connection", "close");
    }

    void awaitHangUp() throws IOException {
        in.transferTo(OutputStream.nullOutputStream());
    }

    /** Ends only by an exception, when either side has closed. */
    void stall() throws IOException, InterruptedException {
        while (true) {
            Thread.sleep(100);
            // Without reading, only a write reveals that the client is gone. A live one never sees urgent data.
            client.sendUrgentData(0);
        }
    }

    private boolean isConnect() {
        return request.method().equals("CONNECT");
    }

    private void send(Upstream server, int announcedLength, byte[] body, int length) throws IOException {
        send(server, "HTTP/1.1", announcedLength, body, length);
    }

    private void send(Upstream server, String version, int announcedLength, byte[] body, int length)
            throws IOException {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        parameters.forEach(
                (name, value) -> query.add(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8)));
        HttpHead forwarded = new HttpHead(request.method() + " " + path + query + " " + version, head.headers);
        Set.of("Transfer-Encoding", "Expect", "Proxy-Authorization").forEach(forwarded.headers::remove);
        forwarded.headers.put("Content-Length", Integer.toString(announcedLength));
        forwarded.write(server.out);
        server.out.write(body, 0, length);
    }

    private void relayReply(Upstream server) throws IOException {
        HttpHead reply = HttpHead.read(server.in);
        reply.write(out);
        if (request.method().equals("HEAD")) {
            reusable = true;
        } else if (reply.isChunked() || reply.headers.containsKey("Content-Length")) {
            reply.copyBody(new Echo(server.in, out), OutputStream.nullOutputStream());
            reusable = !reply.has("Connection", "close");
        } else {
            server.in.transferTo(out);
        }
    }

    /** Passes on each byte that is read, so the client gets the server's own framing, or its lack of an end. */
    private static final class Echo extends FilterInputStream {
        private final OutputStream copy;

        Echo(InputStream in, OutputStream copy) {
            super(in);
            this.copy = copy;
        }

        @Override
        public int read() throws IOException {
            int b = in.read();
            if (b >= 0) {
                copy.write(b);
            }
            return b;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int read = in.read(buffer, offset, length);
            copy.write(buffer, offset, Math.max(read, 0));
            return read;
        }
    }
}
