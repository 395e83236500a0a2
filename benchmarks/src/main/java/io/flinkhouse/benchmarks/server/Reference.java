package io.flinkhouse.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkhouse.benchmarks.data.Changes;
import io.flinkhouse.benchmarks.data.DataSet;
import io.flinkhouse.benchmarks.data.Field;
import io.flinkhouse.benchmarks.data.FieldType;
import io.flinkhouse.benchmarks.data.Lines;
import io.flinkhouse.testkit.ClickHouseServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a table must hold, worked out by the server from a copy of the pool that no contender wrote. */
final class Reference {
    private final ClickHouseServer server;
    private final String pool;
    private final String rowHash;

    Reference(ClickHouseServer server, DataSet data) {
        this.server = server;
        List<Field> fields = data.fields();
        pool = "default.pool_" + data.name();
        rowHash = fields.stream()
                .skip(1)
                .map(field -> field.type() == FieldType.NULLABLE_STRING
                        ? "ifNull(" + field.name() + ", 'null')"
                        // Flink's maps keep no order.
                        : field.type() == FieldType.STRING_MAP ? "mapSort(" + field.name() + ")" : field.name())
                .collect(Collectors.joining(", ", "cityHash64(", ")"));
        List<List<@Nullable Object>> rows = data.pool().toList();
        String json = IntStream.range(0, rows.size())
                .mapToObj(slot -> Lines.JSON_START + slot + Lines.jsonAfterId(fields, rows.get(slot)))
                .collect(Collectors.joining("\n"));
        server.execute("CREATE TABLE " + pool + " (id UInt64, hash UInt64) ENGINE = Memory");
        server.execute(
                "INSERT INTO " + pool + " SELECT id, " + rowHash + " FROM input('" + Target.columns(data)
                        + "') FORMAT JSONEachRow",
                json.getBytes(UTF_8));
    }

    /** A row's share of the checksum, in terms of its columns. */
    String rowChecksum() {
        return "cityHash64(id, " + rowHash + ")";
    }

    /** The count and checksum of the ids below {@code rows} that meet the condition. */
    Totals expected(long rows, String condition, boolean idsOnly) {
        return totals(
                idsOnly ? "intHash64(id)" : checksumWithValuesOf("id"),
                "(SELECT number AS id FROM numbers(" + rows + ")) WHERE " + condition);
    }

    /** The count and checksum of the rows that so many {@link Changes} leave. */
    Totals afterChanges(long changes) {
        return totals(
                checksumWithValuesOf("last"),
                "(SELECT " + Changes.KEY_SQL + " AS id, max(number) AS last FROM numbers(" + changes
                        + ") GROUP BY id HAVING NOT argMax(" + Changes.DELETES_SQL + ", number))");
    }

    private static String checksumWithValuesOf(String number) {
        return "cityHash64(id, hashes[" + number + " % " + DataSet.POOL_ROWS + " + 1])";
    }

    private Totals totals(String checksum, String rows) {
        return Totals.parse(server.query("WITH (SELECT groupArray(hash) FROM (SELECT hash FROM " + pool
                + " ORDER BY id)) AS hashes SELECT count(), sum(" + checksum + ") FROM " + rows));
    }

    /** The checksum is a sum that wraps around. */
    record Totals(long rows, long checksum) {
        static Totals parse(String line) {
            String[] cells = line.split("\t");
            return new Totals(Long.parseLong(cells[0]), Long.parseUnsignedLong(cells[1]));
        }

        Totals plus(Totals other) {
            return new Totals(rows + other.rows, checksum + other.checksum);
        }
    }
}
