package io.flinkhouse.benchmarks.server;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.flinkhouse.benchmarks.data.DataSet;
import io.flinkhouse.benchmarks.data.Form;
import io.flinkhouse.benchmarks.job.Job;
import io.flinkhouse.benchmarks.job.Kind;
import io.flinkhouse.benchmarks.server.Reference.Totals;
import io.flinkhouse.testkit.ClickHouseServer;
import io.flinkhouse.testkit.EmbeddedClickHouse;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of one run. Closing drops them, and with them the merges that would slow the next run. */
public final class Target implements AutoCloseable {
    private static final String TABLE = Job.DATABASE + "." + Job.TABLE;
    private static final String SHARD_TABLE = "shard";
    private static final String RECEIPTS = Job.DATABASE + ".receipts";

    private final List<EmbeddedClickHouse> servers;
    private final Reference reference;
    private final Kind kind;
    private final TableKind table;
    private final String stored;

    Target(
            List<EmbeddedClickHouse> servers,
            @Nullable String cluster,
            Reference reference,
            Kind kind,
            DataSet data,
            TableKind table) {
        this.servers = servers;
        this.reference = reference;
        this.kind = kind;
        this.table = table;
        checkArgument(kind != Kind.CHANGELOG || table != TableKind.NULL, "A changelog cannot go to a Null table.");
        execute("CREATE DATABASE " + Job.DATABASE);
        List<String> stores =
                kind == Kind.TABLES ? Job.MANY_TABLES : List.of(cluster == null ? Job.TABLE : SHARD_TABLE);
        String columns = columns(data) + (kind == Kind.CHANGELOG ? ", version UInt64, is_deleted UInt8" : "");
        if (table == TableKind.NULL) {
            execute("CREATE TABLE " + RECEIPTS + " (n UInt64, checksum UInt64) ENGINE = Memory");
        }
        for (String name : stores) {
            String store = Job.DATABASE + "." + name;
            execute("CREATE TABLE " + store + " (" + columns + ") ENGINE = " + engine(data));
            if (table == TableKind.NULL) {
                // A Null table keeps nothing to check, so a view notes the count and the ids of each insert.
                execute("CREATE MATERIALIZED VIEW " + store + "_view TO " + RECEIPTS
                        + " AS SELECT count() AS n, sum(intHash64(id)) AS checksum FROM " + store);
            }
        }
        if (cluster != null) {
            execute("CREATE TABLE %s (%s) ENGINE = Distributed(%s, %s, %s, intHash64(id))"
                    .formatted(TABLE, columns, cluster, Job.DATABASE, SHARD_TABLE));
        }
        stored = "merge('" + Job.DATABASE + "', '^(" + String.join("|", stores) + ")$')";
    }

    static String columns(DataSet data) {
        return data.fields().stream()
                .map(field -> field.name() + " " + field.type().clickHouse())
                .collect(Collectors.joining(", "));
    }

    private String engine(DataSet data) {
        if (table == TableKind.NULL) {
            return "Null";
        }
        String key = table == TableKind.RESORTED ? "(" + data.fields().get(1).name() + ", id)" : "id";
        return (kind == Kind.CHANGELOG ? "ReplacingMergeTree(version, is_deleted)" : "MergeTree") + " ORDER BY " + key
                + (kind == Kind.EXACTLY_ONCE ? " SETTINGS non_replicated_deduplication_window = 1000" : "");
    }

    public Job.Login login() {
        ClickHouseServer first = servers.get(0);
        return new Job.Login(
                first.url(),
                first.username(),
                first.password(),
                servers.stream().map(ClickHouseServer::url).toList());
    }

    /** Makes the table note when each row arrives. */
    public void noteArrivals() {
        execute("ALTER TABLE " + TABLE + " ADD COLUMN arrived DateTime64(3) MATERIALIZED now64(3)");
    }

    public List<Long> arrivalMillis() {
        return servers.get(0).rows("SELECT toUnixTimestamp64Milli(arrived) FROM " + TABLE + " ORDER BY id").stream()
                .map(Long::valueOf)
                .toList();
    }

    /** Since the servers started. */
    public long cpuNanos() {
        return servers.stream().mapToLong(server -> server.cpuTime().toNanos()).sum();
    }

    /** What the servers have read from HTTP connections since they started. */
    public long receivedBytes() {
        return sum("SELECT sum(value) FROM system.events WHERE event = 'InterfaceHTTPReceiveBytes'");
    }

    /** Each inserted part takes its table's next block number, which merges keep. */
    public long partsCreated() {
        return sum("SELECT sum(n) FROM (SELECT max(max_block_number) AS n FROM system.parts WHERE database = '"
                + Job.DATABASE + "' GROUP BY table)");
    }

    /** @throws IllegalStateException unless the server got exactly the job's rows */
    public void verify(long rows) {
        if (kind == Kind.CHANGELOG) {
            Totals actual = Totals.parse(servers.get(0)
                    .query("SELECT count(), sum(" + reference.rowChecksum() + ") FROM " + TABLE + " FINAL"));
            Totals expected = reference.afterChanges(rows);
            checkState(actual.equals(expected), "FINAL shows %s and not %s.", actual, expected);
            return;
        }
        String totals = table == TableKind.NULL
                ? "SELECT sum(n), sum(checksum) FROM " + RECEIPTS
                : "SELECT count(), sum(" + reference.rowChecksum() + ") FROM " + stored;
        Totals actual = servers.stream()
                .map(server -> Totals.parse(server.query(totals)))
                .reduce(Totals::plus)
                .orElseThrow();
        String good = kind == Kind.DEAD_LETTERS ? "(id + 1) % " + Form.BAD_EVERY + " != 0" : "true";
        Totals expected = reference.expected(rows, good, table == TableKind.NULL);
        checkState(actual.equals(expected), "The server holds %s and not %s.", actual, expected);
        if (expected.rows() < rows) {
            long letters = sum("SELECT count() FROM " + Job.DATABASE + "." + Job.DEAD_LETTER_TABLE);
            checkState(
                    letters == rows - expected.rows(),
                    "%s dead letters for %s bad rows.",
                    letters,
                    rows - expected.rows());
        }
    }

    private long sum(String query) {
        return servers.stream().mapToLong(server -> server.queryLong(query)).sum();
    }

    private void execute(String sql) {
        servers.forEach(server -> server.execute(sql));
    }

    @Override
    public void close() {
        execute("DROP DATABASE " + Job.DATABASE + " SYNC");
    }
}
