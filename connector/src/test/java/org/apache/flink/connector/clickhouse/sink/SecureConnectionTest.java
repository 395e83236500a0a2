package org.apache.flink.connector.clickhouse.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.connector.clickhouse.testing.Flink.failureAtStart;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkhouse.testkit.Loopback;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.FaultProxy;
import io.flinkhouse.testkit.proxy.TestCertificates;
import io.flinkhouse.testkit.proxy.TlsProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.connector.clickhouse.options.ClickHouseOptions;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SecureConnectionTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static TestCertificates certificates;

    private final String table = db.createTable(Event.TABLE);

    @TempDir
    Path directory;

    @BeforeAll
    static void makeCertificates() {
        certificates = TestCertificates.create("localhost");
    }

    @AfterAll
    static void deleteCertificates() {
        certificates.close();
    }

    private RecordSinkBuilder<Event> sink(String url) {
        return Sinks.to(db, table, ClickHouseSink.builder(Event.class)).setUrl(url);
    }

    private RecordSinkBuilder<Event> trusting(String url) {
        return sink(url).setCaFile(certificates.caFile().toString());
    }

    private void assertWrites(RecordSinkBuilder<Event> sink) throws Exception {
        db.execute("TRUNCATE TABLE " + table);
        Flink.write(Event.range(0, 10), Event.TYPE, sink.build());
        assertThat(db.queryLong("SELECT count() FROM " + table)).isEqualTo(10);
    }

    private static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    @Test
    void certificatesAndHostNamesAreVerified() throws Exception {
        try (FaultProxy behind = FaultProxy.start(db);
                TlsProxy tls = TlsProxy.start(behind, certificates)) {
            assertThat(failureAtStart(sink(tls.url())))
                    .contains("Cannot make a secure connection to " + tls.url(), "certification path");
            assertThat(failureAtStart(sink(tls.url())
                            .setCaFile(certificates.clientCertificateFile().toString())))
                    .contains("Cannot make a secure connection to " + tls.url(), "certification path");
            assertThat(failureAtStart(trusting(tls.url("127.0.0.1"))))
                    .contains(
                            "Cannot make a secure connection to " + tls.url("127.0.0.1"), "subject alternative names");
            assertThat(behind.requests()).isEmpty();

            assertWrites(trusting(tls.url()));
        }
    }

    @Test
    void aMissingFileFailsAtOnce() {
        String missing = directory.resolve("missing.pem").toString();
        String nobody = "https://localhost:" + Loopback.freePort();
        assertThat(failureAtStart(sink(nobody).setCaFile(missing))).contains("Cannot set up the connection", missing);
    }

    @Test
    void clientCertificates() throws Exception {
        try (FaultProxy behind = FaultProxy.start(db);
                TlsProxy tls = TlsProxy.startRequiringClientCertificate(behind, certificates)) {
            assertThat(failureAtStart(trusting(tls.url()))).contains(tls.url());
            RecordSinkBuilder<Event> sink = trusting(tls.url())
                    .setClientCertificate(
                            certificates.clientCertificateFile().toString(),
                            certificates.clientKeyFile().toString());
            assertWrites(sink);

            // The server behind the proxy sees no certificate, so only the request can be checked.
            behind.setRule(request -> Fault.reply(403, ""));
            assertThat(failureAtStart(sink.setPassword("").set(ClickHouseOptions.SSL_CERTIFICATE_LOGIN, true)))
                    .contains("403");
            assertThat(behind.requests().get(behind.requests().size() - 1).headers())
                    .containsEntry("X-ClickHouse-User", db.username())
                    .containsEntry("X-ClickHouse-SSL-Certificate-Auth", "on")
                    .doesNotContainKey("Authorization");
        }
    }

    @Test
    void aProxyGetsItsLoginAndTheServerDoesNot() throws Exception {
        try (FaultProxy behind = FaultProxy.start(db);
                TlsProxy tls = TlsProxy.start(behind, certificates);
                FaultProxy proxy = FaultProxy.start(db)) {
            proxy.setRule(request -> basic("gate:open").equals(request.headers().get("Proxy-Authorization"))
                    ? Fault.pass()
                    : Fault.reply(407, ""));
            UnaryOperator<RecordSinkBuilder<Event>> proxied = sink -> sink.setProxyUrl(proxy.url())
                    .set(ClickHouseOptions.PROXY_USERNAME, "gate")
                    .set(ClickHouseOptions.PROXY_PASSWORD, "open");

            assertWrites(proxied.apply(trusting(tls.url())));
            assertThat(proxy.requests())
                    .isNotEmpty()
                    .allMatch(request -> request.method().equals("CONNECT"));
            assertThat(behind.requests())
                    .isNotEmpty()
                    .noneMatch(request -> request.headers().containsKey("Proxy-Authorization"));

            assertWrites(proxied.apply(sink(behind.url())));
            assertThat(proxy.inserts()).hasSize(1);

            assertThat(failureAtStart(trusting(tls.url()).setProxyUrl(proxy.url())))
                    .containsIgnoringCase("proxy authentication");
        }
    }

    @Test
    void aTokenFileIsReadForEachRequest() throws Exception {
        Path file = Files.writeString(directory.resolve("token"), "first-token\n");
        // Only ClickHouse Cloud takes tokens, so a gateway stands in for it.
        try (FaultProxy gateway = FaultProxy.start(db)) {
            gateway.setRule(request -> {
                if (gateway.requests().size() > 1) {
                    return Fault.reply(401, "Not valid: " + request.headers().get("Authorization"));
                }
                try {
                    Files.writeString(file, "second-token");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return Fault.reply(502, "");
            });

            assertThat(failureAtStart(sink(gateway.url()).setPassword("").setBearerTokenFile(file.toString())))
                    .contains("Check the credentials")
                    .doesNotContain("-token");

            assertThat(gateway.requests())
                    .extracting(request -> request.headers().get("Authorization"))
                    .startsWith("Bearer first-token", "Bearer second-token");
        }
    }

    @Test
    void aRedirectTakesTheCredentialsNowhere() throws Exception {
        try (FaultProxy elsewhere = FaultProxy.start(db);
                FaultProxy proxy = FaultProxy.start(db)) {
            proxy.setRule(request -> Fault.reply(307, Map.of("Location", elsewhere.url() + "/"), ""));

            assertThat(failureAtStart(sink(proxy.url()))).contains("307");

            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void optionsThatDoNotGoTogetherAreRefused() {
        assertThatThrownBy(() -> trusting("http://localhost:1").build()).hasMessageContaining("does not use HTTPS");
        assertThatThrownBy(() ->
                        sink(db.url()).setPassword("a").setBearerToken("b").build())
                .hasMessageContaining("one way to log in");
        assertThatThrownBy(() -> sink(db.url())
                        .setProxyUrl("http://gate:hunter2@localhost:1")
                        .build())
                .hasMessageContaining("proxy's URL")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> sink("https://localhost:1")
                        .setClientCertificate("c.pem", "-----BEGIN PRIVATE KEY-----")
                        .build())
                .hasMessageContaining("ssl.key-file takes the path of a file");
    }
}
