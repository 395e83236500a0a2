package org.apache.flink.connector.clickhouse.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flinkhouse.testkit.EmbeddedClickHouse;
import io.flinkhouse.testkit.Nginx;
import io.flinkhouse.testkit.proxy.Fault;
import io.flinkhouse.testkit.proxy.ProxiedRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Hits a running job with one fault after another, and compares the ids in a table and a view's target with those fed.
 * Nobody helps the job: if it stops, the test fails. The seed fixes the faults and their order, though not their
 * timing. {@code -Dfaults=334} gives the long form, with that many faults for each topology and guarantee.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class FaultSuiteTest extends DeliveryTestBase {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final Integer FAULTS = Integer.getInteger("faults");

    /** Picks runs by a part of their name, such as {@code NGINX,EXACTLY_ONCE}. */
    private static final String ONLY = System.getProperty("faults.only", "");

    enum Mishap {
        DROPPED_REPLY,
        WITHHELD_REPLY,
        CUT_REQUEST,
        STALL,
        GATEWAY_ERROR,
        OUTAGE,
        TASK_FAILURE,
        TASK_FAILURE_IN_DOUBT,
        SERVER_KILL,
        ZOOKEEPER_KILL
    }

    record Tally(long missing, long doubled, long foreign) {}

    private final Random random = new Random(SEED);
    private final AtomicReference<Fault> armed = new AtomicReference<>();
    private final List<String> tokensAtKills = new ArrayList<>();
    private volatile CompletableFuture<String> hit = new CompletableFuture<>();
    private JobClient job;
    private int unplannedCrashes;

    @AutoClose
    private Topology topology;

    /** Each kind of fault meets each topology once; the long form adds at-least-once where the short one leaves it out. */
    static Stream<Arguments> runs() {
        return Stream.of(Topology.Kind.values())
                .flatMap(kind -> Stream.of(DeliveryGuarantee.EXACTLY_ONCE, DeliveryGuarantee.AT_LEAST_ONCE)
                        .filter(guarantee -> FAULTS != null
                                || guarantee == DeliveryGuarantee.EXACTLY_ONCE
                                || kind == Topology.Kind.PLAIN)
                        .filter(guarantee -> (kind + "," + guarantee.name()).contains(ONLY))
                        .map(guarantee -> Arguments.of(kind, guarantee)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void nothingIsLost(Topology.Kind kind, DeliveryGuarantee guarantee) throws Exception {
        assumeTrue(kind != Topology.Kind.TWO_REPLICAS_BEHIND_NGINX || Nginx.isInstalled(), "nginx is not installed.");
        List<Mishap> kinds = new ArrayList<>(List.of(Mishap.values()));
        if (kind == Topology.Kind.PLAIN) {
            kinds.remove(Mishap.ZOOKEEPER_KILL);
        }
        List<Mishap> plan = IntStream.range(0, FAULTS == null ? kinds.size() : FAULTS)
                .mapToObj(i -> kinds.get(i % kinds.size()))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(plan, random);

        submit(kind, guarantee, fault -> fault);
        for (Mishap mishap : plan) {
            feed(100 + random.nextInt(500));
            cause(mishap);
        }
        feed.end();
        await(() -> Flink.status(job.getJobID()) == JobStatus.FINISHED);

        List<Tally> tallies = List.of(tally("events"), tally("copies"));
        report(kind + ", " + guarantee, plan.size(), tallies);
        assertThat(topology.othersRows()).isPositive();
        for (Tally tally : tallies) {
            assertThat(tally)
                    .isEqualTo(new Tally(0, guarantee == DeliveryGuarantee.EXACTLY_ONCE ? 0 : tally.doubled(), 0));
        }
    }

    @Test
    void withoutTokensTheSuiteFindsDuplicates() throws Exception {
        // With the token merely left out, the server would fall back on a hash of the rows.
        submit(
                Topology.Kind.PLAIN,
                DeliveryGuarantee.EXACTLY_ONCE,
                fault -> fault.withoutParameter("insert_deduplication_token")
                        .withParameter("deduplicate_insert", "disable")
                        .withParameter("insert_deduplicate", "0"));
        cause(Mishap.DROPPED_REPLY);
        finish(job);

        assertThat(List.of(tally("events"), tally("copies")))
                .allMatch(tally -> tally.missing() == 0 && tally.doubled() > 0);
    }

    private void submit(Topology.Kind kind, DeliveryGuarantee guarantee, UnaryOperator<Fault> onEveryInsert)
            throws Exception {
        topology = new Topology(kind);
        topology.proxy.setRule(request -> {
            if (!request.isInsert()) {
                return Fault.pass();
            }
            Fault fault = armed.getAndSet(null);
            if (fault != null) {
                hit.complete(request.deduplicationToken());
            }
            return onEveryInsert.apply(Objects.requireNonNullElse(fault, Fault.pass()));
        });
        // Records that trickle in let some commits run beside the writer, and the pauses between them let others not.
        StreamExecutionEnvironment env = env(2, null).setBufferTimeout(0);
        feed.streamIn(env)
                .map(event -> {
                    LockSupport.parkNanos(guarantee == DeliveryGuarantee.EXACTLY_ONCE ? 500_000 : 0);
                    return event;
                })
                .setParallelism(1)
                .sinkTo(sink(guarantee)
                        .setUrl(topology.proxy.url())
                        .setDatabase("shop")
                        .setTable("events")
                        .setRequestTimeout(Duration.ofMillis(Long.getLong("faults.timeout", 1500)))
                        .build());
        job = start(env);
    }

    private void cause(Mishap mishap) throws Exception {
        switch (mishap) {
            case DROPPED_REPLY -> hitAnInsert(Fault.dropReply());
            case WITHHELD_REPLY -> hitAnInsert(Fault.withholdReply());
            case CUT_REQUEST -> hitAnInsert(Fault.cutRequest());
            case STALL -> hitAnInsert(Fault.stall());
            case GATEWAY_ERROR ->
                hitAnInsert(Fault.reply(List.of(429, 502, 503, 504).get(random.nextInt(4)), ""));
            case OUTAGE -> {
                hitAnInsert(Fault.pass());
                topology.proxy.refuseConnections();
                Thread.sleep(random.nextInt(400));
                topology.proxy.acceptConnections();
            }
            case TASK_FAILURE -> {
                Thread.sleep(random.nextInt(200));
                failTheTask();
            }
            case TASK_FAILURE_IN_DOUBT -> {
                hitAnInsert(Fault.withholdReply());
                failTheTask();
            }
            case SERVER_KILL -> duringAnInsert(topology.servers.get(random.nextInt(topology.servers.size()))::restart);
            case ZOOKEEPER_KILL -> duringAnInsert(topology.keeper::restart);
        }
    }

    private void duringAnInsert(Runnable kill) throws Exception {
        tokensAtKills.add(hitAnInsert(Fault.pass()));
        Thread.sleep(random.nextInt(25));
        kill.run();
    }

    /** Returns the insert's token as soon as the proxy has its head. */
    private String hitAnInsert(Fault fault) throws Exception {
        hit = new CompletableFuture<>();
        armed.set(fault);
        feed(200);
        await(hit::isDone);
        return hit.get();
    }

    private void failTheTask() throws Exception {
        int starts = feed.starts();
        feed.fail();
        await(() -> feed.starts() > starts);
    }

    /** The embedded server can abort when a client resets its connection, and is then started again. */
    private void await(BooleanSupplier condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(4);
        for (int round = 0; !condition.getAsBoolean(); round++) {
            assertThat(System.nanoTime() - deadline)
                    .as("The job makes no progress.")
                    .isNegative();
            Thread.sleep(2);
            for (EmbeddedClickHouse server : topology.servers) {
                if (!server.isRunning()) {
                    unplannedCrashes++;
                    server.restart();
                }
            }
            if (round % 50 == 0 && hasFailed(job)) {
                throw new AssertionError("The job has stopped: " + failureOf(job));
            }
        }
    }

    private Tally tally(String table) {
        long[] ids = topology.ids(table);
        long own = LongStream.of(ids).filter(id -> id < fed).distinct().count();
        long foreign = LongStream.of(ids).filter(id -> id >= fed).count();
        return new Tally(fed - own, ids.length - own - foreign, foreign);
    }

    private void report(String run, int faults, List<Tally> tallies) {
        List<ProxiedRequest> inserts = topology.proxy.inserts();
        Map<String, Long> attempts = inserts.stream()
                .collect(Collectors.groupingBy(insert -> batchOf(insert.deduplicationToken()), Collectors.counting()));
        System.out.printf(
                "%s, seed %d: %d faults (%d kills, of which %d hit an insert that was then retried), %d unplanned crashes,"
                        + " %d rows, %d rows of another writer, %d inserts, %d task starts; table %s, view %s%n",
                run,
                SEED,
                faults,
                tokensAtKills.size(),
                tokensAtKills.stream()
                        .filter(token -> attempts.get(batchOf(token)) > 1)
                        .count(),
                unplannedCrashes,
                fed,
                topology.othersRows(),
                inserts.size(),
                feed.starts(),
                tallies.get(0),
                tallies.get(1));
    }

    private static String batchOf(String token) {
        return String.valueOf(token).replaceFirst("-again\\d+$", "");
    }
}
