package org.apache.flink.connector.clickhouse.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkhouse.testkit.Await;
import io.flinkhouse.testkit.proxy.Fault;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.core.execution.JobClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(names = {"AT_LEAST_ONCE", "EXACTLY_ONCE"})
class LifecycleTest extends DeliveryTestBase {
    @Parameter
    DeliveryGuarantee guarantee;

    private static Set<Thread> sinkThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread ->
                        thread.getName().matches("flinkhouse-(sender|request)-.*|(?i).*(httpclient|idle-conn|chc-).*"))
                .collect(Collectors.toSet());
    }

    private void awaitNothingLeft(Set<Thread> before) throws InterruptedException {
        Await.until(() -> before.containsAll(sinkThreads()) && proxy.openConnections() == 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"never reads", "never replies", "is down"})
    void cancellingDoesNotWaitForAServerThat(String behaviour) throws Exception {
        Set<Thread> before = sinkThreads();
        Fault fault = behaviour.equals("never reads") ? Fault.stall() : Fault.neverReply();
        proxy.setRule(request -> request.isInsert() ? fault : Fault.pass());
        // Each batch is larger than the socket buffers, and there are more than the writer has room for.
        String megabyte = "x".repeat(1 << 20);
        feed.add(LongStream.range(0, 50)
                .mapToObj(id -> new Event(id, megabyte, 0))
                .toList());
        JobClient job = start(
                env(1, null, "execution.checkpointing.interval", "500ms"),
                sink(guarantee).setMaxBatchSize(10).setRequestTimeout(Duration.ofHours(1)));
        Await.until(() -> !proxy.inserts().isEmpty());
        if (behaviour.equals("is down")) {
            proxy.refuseConnections();
        }
        Thread.sleep(200);

        long begin = System.nanoTime();
        Flink.cancel(job);
        System.out.printf(
                "%s, a server that %s: cancelled in %d ms%n",
                guarantee, behaviour, (System.nanoTime() - begin) / 1_000_000);

        awaitNothingLeft(before);
        assertThat(stored()).isZero();
    }

    @Test
    void twentyRestartsLeakNoThreadOrConnection() throws Exception {
        Set<Thread> before = sinkThreads();
        JobClient job = start(env(1, null), sink(guarantee));
        for (int restarts = 0; restarts < 20; restarts++) {
            feed(100);
            Await.until(() -> db.queryLong("SELECT uniqExact(id) FROM " + table) == fed);
            assertThat(sinkThreads()).anyMatch(thread -> !before.contains(thread));
            feed.fail().awaitEmitted();
        }
        finish(job);

        assertThat(feed.starts()).isEqualTo(21);
        awaitNothingLeft(before);
    }

    @Test
    void anOutageRestartsNothingAndNoRowWaitsInABufferPastACheckpoint() throws Exception {
        JobClient job = start(env(1, null), sink(guarantee).setMaxTimeInBufferMS(600_000));
        feed(30);
        Await.until(() -> stored() == fed);
        proxy.refuseConnectionsFor(Duration.ofSeconds(1));
        feed(30);
        Await.until(() -> stored() == fed);
        finish(job);
        assertThat(feed.starts()).isEqualTo(1);
        assertEachIdOnce();
    }

    @Test
    void anOutagePastTheBudgetFailsTheJobWithItsCause() throws Exception {
        JobClient job = start(
                env(1, null, "restart-strategy.type", "none"), sink(guarantee).setRetryTimeout(Duration.ofMillis(200)));
        Flink.awaitRunning(job);
        proxy.refuseConnections();
        feed(30);
        assertThat(failureOf(job)).contains("Gave up after", "Connection refused");
    }
}
