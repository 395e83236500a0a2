package io.flinkhouse.testkit.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;

/** The start line and headers of an HTTP/1.1 message, and the framing of the body that they announce. */
final class HttpHead {
    final String startLine;
    /** Repeated headers are joined with commas. */
    final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    HttpHead(String startLine, Map<String, String> headers) {
        this.startLine = startLine;
        this.headers.putAll(headers);
    }

    static HttpHead read(InputStream in) throws IOException {
        HttpHead head = new HttpHead(readLine(in), Map.of());
        for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
            String[] header = line.split(":", 2);
            head.headers.merge(header[0], header[1].strip(), (first, next) -> first + ", " + next);
        }
        return head;
    }

    void write(OutputStream out) throws IOException {
        StringBuilder text = new StringBuilder(startLine).append("\r\n");
        headers.forEach(
                (name, value) -> text.append(name).append(": ").append(value).append("\r\n"));
        out.write(text.append("\r\n").toString().getBytes(ISO_8859_1));
    }

    boolean has(String header, String value) {
        return value.equalsIgnoreCase(headers.get(header));
    }

    boolean isChunked() {
        return has("Transfer-Encoding", "chunked");
    }

    /**
     * Copies the body without its chunk framing.
     *
     * @throws EOFException if the peer stops early
     */
    void copyBody(InputStream in, OutputStream out) throws IOException {
        if (!isChunked()) {
            copy(in, out, Long.parseLong(headers.getOrDefault("Content-Length", "0")));
            return;
        }
        for (long size = readChunkSize(in); size > 0; size = readChunkSize(in)) {
            copy(in, out, size);
            readLine(in);
        }
        while (!readLine(in).isEmpty()) {
            // Trailers are dropped.
        }
    }

    private static long readChunkSize(InputStream in) throws IOException {
        return Long.parseLong(readLine(in).split(";", 2)[0].strip(), 16);
    }

    private static void copy(InputStream in, OutputStream out, long length) throws IOException {
        byte[] buffer = new byte[(int) Math.min(length, 1 << 16)];
        for (long left = length; left > 0; ) {
            int read = in.read(buffer, 0, (int) Math.min(left, buffer.length));
            if (read < 0) {
                throw new EOFException();
            }
            out.write(buffer, 0, read);
            left -= read;
        }
    }

    private static String readLine(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int b = in.read(); b != '\n'; b = in.read()) {
            if (b < 0) {
                throw new EOFException();
            }
            line.write(b);
        }
        return line.toString(ISO_8859_1).stripTrailing();
    }
}
