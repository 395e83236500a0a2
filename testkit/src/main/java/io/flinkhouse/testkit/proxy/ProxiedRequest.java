package io.flinkhouse.testkit.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A request as its client sent it. The body is described only once it has been read, so not yet to a rule. */
public final class ProxiedRequest {
    /** One item of a SETTINGS clause, as the connector writes it. */
    static final Pattern SETTING = Pattern.compile("(?<= SETTINGS |,)(\\w+)=(?:'((?:[^'\\\\]++|\\\\.)*+)'|(\\d+))");

    private final String method;
    private final String target;
    private final Map<String, String> urlParameters = new LinkedHashMap<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Map<String, String> headers;
    private volatile long bodySize = -1;
    private volatile long bodyHash = -1;

    ProxiedRequest(HttpHead head) {
        String[] startLine = head.startLine.split(" ");
        String[] uri = startLine[1].split("\\?", 2);
        method = startLine[0];
        target = uri[0];
        for (String raw : uri.length == 2 ? uri[1].split("&") : new String[0]) {
            String[] pair = raw.split("=", 2);
            urlParameters.put(
                    URLDecoder.decode(pair[0], UTF_8), pair.length == 2 ? URLDecoder.decode(pair[1], UTF_8) : "");
        }
        parameters.putAll(urlParameters);
        Matcher setting = SETTING.matcher(query());
        while (setting.find()) {
            parameters.put(
                    setting.group(1),
                    setting.group(2) == null
                            ? setting.group(3)
                            : setting.group(2).replaceAll("\\\\(.)", "$1"));
        }
        headers = Collections.unmodifiableMap(head.headers);
    }

    public String method() {
        return method;
    }

    /** Returns what precedes the parameters: a path, an absolute URI, or the host and port of a CONNECT. */
    public String target() {
        return target;
    }

    /** Returns the decoded URL parameters, and the settings of a statement that is among them. */
    public Map<String, String> parameters() {
        return Collections.unmodifiableMap(parameters);
    }

    /** Returns the headers, whose names match in any case. */
    public Map<String, String> headers() {
        return headers;
    }

    /** Returns the statement in the URL, which is empty if the client put it in the body. */
    public String query() {
        return parameters.getOrDefault("query", "");
    }

    public boolean isInsert() {
        return query().stripLeading().regionMatches(true, 0, "INSERT", 0, "INSERT".length());
    }

    public @Nullable String deduplicationToken() {
        return parameters.get("insert_deduplication_token");
    }

    /** Returns the body's length without chunk framing, or -1 unless the proxy has read all of it. */
    public long bodySize() {
        return bodySize;
    }

    /** Returns the body's CRC-32C, or -1 unless the proxy has read all of it. */
    public long bodyHash() {
        return bodyHash;
    }

    @Override
    public String toString() {
        return method + " " + target + " " + query();
    }

    void recordBody(byte[] body) {
        CRC32C hash = new CRC32C();
        hash.update(body);
        bodyHash = hash.getValue();
        bodySize = body.length;
    }

    Map<String, String> urlParameters() {
        return Collections.unmodifiableMap(urlParameters);
    }
}
