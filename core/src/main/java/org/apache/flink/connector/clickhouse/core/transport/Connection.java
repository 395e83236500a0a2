package org.apache.flink.connector.clickhouse.core.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertResponse;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.connector.clickhouse.core.bytes.Body;
import org.apache.flink.connector.clickhouse.core.bytes.Compression;
import org.apache.flink.connector.clickhouse.core.schema.Queries;
import org.apache.flink.connector.clickhouse.core.transport.RequestException.Kind;
import org.apache.flink.connector.clickhouse.core.transport.RequestException.Reach;
import org.jspecify.annotations.Nullable;

/**
 * Single requests to one server, each within the deadline. Thread-safe.
 *
 * <p>A request runs on a thread of its own while the caller waits: neither a socket timeout nor an interrupt frees a
 * blocked write, and the caller must be able to leave.
 */
public final class Connection implements Queries, AutoCloseable {
    private static final JsonFactory JSON = new JsonFactory();

    private final Endpoint endpoint;
    private final ConnectionSettings settings;
    private final Client client;
    private final ExecutorService requests = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("flinkhouse-request-%d")
            .setDaemon(true)
            .build());
    private volatile @Nullable ServerSettings serverSettings;

    public Connection(Endpoint endpoint, ConnectionSettings settings) {
        this.endpoint = endpoint;
        this.settings = settings;
        this.client = settings.newClient(endpoint);
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public Compression compression() {
        return settings.compressionFor(endpoint);
    }

    /** The settings that this server has and lets this user change. */
    public ServerSettings serverSettings() {
        ServerSettings known = serverSettings;
        if (known == null) {
            known = ServerSettings.read(this, settings.serverSettings());
            serverSettings = known;
        }
        return known;
    }

    @Override
    public List<List<String>> query(String sql) {
        String id = UUID.randomUUID().toString();
        QuerySettings request = new QuerySettings()
                .setQueryId(id)
                .setFormat(ClickHouseFormat.JSONCompactStringsEachRow)
                .waitEndOfQuery(true);
        return withinDeadline(id, new Progress(), () -> {
            try (QueryResponse response = client.query(sql, request).get()) {
                requireClickHouse(response.getResponseHeaders());
                return readRows(response.getInputStream().readAllBytes());
            }
        });
    }

    private static List<List<String>> readRows(byte[] body) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        try (JsonParser json = JSON.createParser(new String(body, UTF_8))) {
            while (json.nextToken() == JsonToken.START_ARRAY) {
                List<String> row = new ArrayList<>();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    row.add(json.getText());
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /**
     * Posts one insert. When this returns or throws, nothing reads {@code body} any more.
     *
     * @param target the table and its columns
     * @param queryId the server refuses a second insert of this id while the first still runs
     * @param body already in this connection's {@link #compression}
     */
    public void insert(String target, String format, Map<String, String> insertSettings, String queryId, Body body) {
        InsertSettings request = new InsertSettings().setQueryId(queryId).serverSetting("wait_end_of_query", "1");
        insertSettings.forEach(request::serverSetting);
        if (compression() != Compression.NONE) {
            request.appCompressedData(true, compression().httpName());
        }
        Progress progress = new Progress();
        ClickHouseFormat known = ClickHouseFormat.valueOf(format);
        withinDeadline(queryId, progress, () -> {
            try (InsertResponse response = client.insert(target, out -> progress.write(body, out), known, request)
                    .get()) {
                // A 200 with no summary did not come from a finished insert.
                if (response.getWrittenRows() < 0) {
                    throw ClientErrors.failure(
                            Kind.PASSING,
                            Reach.IN_DOUBT,
                            endpoint + " answered an insert without confirming it.",
                            null);
                }
                return true;
            }
        });
    }

    private void requireClickHouse(Map<String, String> headers) {
        if (headers.keySet().stream()
                .noneMatch(name -> name.toLowerCase(Locale.ROOT).startsWith("x-clickhouse-"))) {
            throw ClientErrors.failure(
                    Kind.FATAL, Reach.UNREACHABLE, "The server at the URL " + endpoint + " is not ClickHouse.", null);
        }
    }

    private <R> R withinDeadline(String queryId, Progress progress, Callable<R> request) {
        settings.renewCredentials(client);
        Future<R> running = requests.submit(request);
        try {
            return running.get(settings.requestTimeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            if (cause instanceof Error) {
                throw (Error) cause;
            }
            throw cause instanceof RequestException
                    ? (RequestException) cause
                    : ClientErrors.translate(cause, progress.started(), endpoint, settings.username());
        } catch (TimeoutException e) {
            progress.abandon(() -> client.cancelTransportRequest(queryId));
            throw ClientErrors.failure(
                    Kind.PASSING,
                    progress.started() ? Reach.IN_DOUBT : Reach.REFUSED,
                    "ClickHouse at " + endpoint + " did not answer within "
                            + settings.requestTimeout().toMillis() + " ms.",
                    null);
        } catch (InterruptedException e) {
            progress.abandon(() -> client.cancelTransportRequest(queryId));
            throw Backoff.cancelled(e);
        }
    }

    /** Aborts the requests under way. */
    @Override
    public void close() {
        requests.shutdownNow();
        client.close();
    }

    /** Hands a body from the caller's thread to the request's and back. */
    private static final class Progress {
        private volatile boolean started;
        private volatile boolean abandoned;

        synchronized void write(Body body, OutputStream out) throws IOException {
            if (abandoned) {
                throw new IOException("The request was abandoned.");
            }
            started = true;
            body.writeTo(out);
        }

        boolean started() {
            return started;
        }

        void abandon(Runnable closeSocket) {
            abandoned = true;
            closeSocket.run();
            awaitWrite();
        }

        /** A write under way fails as soon as its socket is closed, and a later one never starts. */
        private synchronized void awaitWrite() {}
    }
}
