package io.flinkhouse.testkit.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FaultProxyTest {
    private static final EmbeddedClickHouse server = EmbeddedClickHouse.start();
    private static final byte[] ROWS = "1\n2\n3\n4\n".getBytes(UTF_8);

    @RegisterExtension
    static final TestDatabase db = new TestDatabase(() -> server);

    private final FaultProxy proxy = FaultProxy.start(db);
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String table = db.createTable(
            "(id UInt64) ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 10");

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @AfterAll
    static void closeServer() {
        server.close();
    }

    @Test
    void passesAndRecordsBothFramingsOnOneConnection() throws Exception {
        client.send(
                insert(proxy.url(), "a").POST(BodyPublishers.ofByteArray(ROWS)).build(), BodyHandlers.discarding());
        sendChunked("b");

        assertThat(stored()).isEqualTo(8);
        assertThat(proxy.openConnections()).isEqualTo(1);
        assertThat(proxy.inserts()).map(ProxiedRequest::deduplicationToken).containsExactly("a", "b");
        assertThat(proxy.inserts()).map(ProxiedRequest::bodySize).containsOnly(8L);
        assertThat(proxy.inserts().get(1).bodyHash())
                .isEqualTo(proxy.inserts().get(0).bodyHash());
        assertThat(proxy.rows("SELECT * FROM numbers(300000)")).hasSize(300_000);
    }

    @Test
    void aDroppedReplyLeavesTheRowsStored() {
        proxy.failNextInserts(Fault.dropReply());
        assertThatThrownBy(() -> sendChunked("a")).isInstanceOf(IOException.class);
        assertThat(stored()).isEqualTo(4);
    }

    @Test
    void aCutRequestStoresNothing() throws Exception {
        proxy.failNextInserts(Fault.cutRequest());
        assertThatThrownBy(() -> sendChunked("a")).isInstanceOf(IOException.class);
        assertThat(stored()).isZero();
        sendChunked("a");
        assertThat(stored()).isEqualTo(4);
    }

    @Test
    void aStrippedTokenNoLongerTellsBatchesApart() throws Exception {
        proxy.setRule(request -> Fault.delay(Duration.ofMillis(1)).withoutParameter("insert_deduplication_token"));
        sendChunked("a");
        sendChunked("b");
        assertThat(stored()).isEqualTo(4);
    }

    @Test
    void repliesWithoutForwarding() throws Exception {
        proxy.failNextInserts(Fault.reply(429, Map.of("Retry-After", "3"), "slow down"));
        HttpResponse<String> reply = sendChunked("a");

        assertThat(reply.statusCode()).isEqualTo(429);
        assertThat(reply.headers().firstValue("Retry-After")).hasValue("3");
        assertThat(reply.body()).isEqualTo("slow down");
        assertThat(stored()).isZero();
    }

    @Test
    void silentFaultsSayNothingAndNoticeTheClientLeave() throws Exception {
        for (Fault fault : new Fault[] {Fault.stall(), Fault.neverReply(), Fault.withholdReply()}) {
            proxy.setRule(request -> fault);
            try (Socket socket = ping()) {
                socket.setSoTimeout(450);
                assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
                Await.until(() -> proxy.openConnections() == 1);
            }
            Await.until(() -> proxy.openConnections() == 0);
        }
    }

    @Test
    void closesConnectionsThatItPromisedToKeep() throws Exception {
        proxy.setRule(request -> Fault.closeAfterReply());
        try (Socket socket = ping()) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .containsIgnoringCase("Connection: keep-alive")
                    .contains("Ok.");
        }
    }

    @Test
    void refusesConnectionsAndComesBack() throws Exception {
        proxy.refuseConnections();
        assertThatThrownBy(this::ping).isInstanceOf(ConnectException.class);

        proxy.refuseConnectionsFor(Duration.ofMillis(50));
        Await.until(() -> {
            try {
                ping().close();
                return true;
            } catch (IOException refused) {
                return false;
            }
        });
        assertThat(sendChunked("a").statusCode()).isEqualTo(200);
    }

    @Test
    void servesAsAForwardProxy() throws Exception {
        HttpClient proxied = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(ProxySelector.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), proxy.port())))
                .build();
        proxied.send(
                insert(db.url(), "a").POST(BodyPublishers.ofByteArray(ROWS)).build(), BodyHandlers.discarding());

        assertThat(stored()).isEqualTo(4);
        assertThat(proxy.inserts()).map(ProxiedRequest::target).containsExactly(db.url() + "/");
    }

    private Socket ping() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), proxy.port());
        socket.getOutputStream().write("GET /ping HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
        return socket;
    }

    private HttpResponse<String> sendChunked(String token) throws IOException, InterruptedException {
        return client.send(
                insert(proxy.url(), token)
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(ROWS)))
                        .build(),
                BodyHandlers.ofString());
    }

    private HttpRequest.Builder insert(String url, String token) {
        String query = URLEncoder.encode("INSERT INTO " + db.name() + "." + table + " FORMAT CSV", UTF_8);
        return HttpRequest.newBuilder(
                        URI.create(url + "/?async_insert=0&insert_deduplication_token=" + token + "&query=" + query))
                .header("X-ClickHouse-User", db.username())
                .header("X-ClickHouse-Key", db.password());
    }

    private long stored() {
        return db.queryLong("SELECT count() FROM " + table);
    }
}
