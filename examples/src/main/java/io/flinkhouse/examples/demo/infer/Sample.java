package io.flinkhouse.examples.demo.infer;

import com.clickhouse.data.ClickHouseFormat;
import io.flinkhouse.testkit.ClickHouseServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** Bytes from which the server infers columns. */
public final class Sample {
    private static final int END_BYTES = 4 << 20;
    private static final Map<String, String> SETTINGS = Map.of(
            "max_query_size", Integer.toString(256 << 20),
            "describe_compact_output", "1",
            "print_pretty_type_names", "0",
            "schema_inference_make_columns_nullable", "1",
            "input_format_max_bytes_to_read_for_schema_inference", Integer.toString(256 << 20),
            "date_time_input_format", "best_effort",
            "input_format_csv_detect_header", "0",
            "input_format_try_infer_exponent_floats", "1",
            "input_format_json_try_infer_numbers_from_strings", "0");

    private final String expression;

    private Sample(String expression) {
        this.expression = expression;
    }

    static Sample of(byte[] content) {
        return new Sample(literal(content));
    }

    /** Both ends of a file. The server puts zeros between them, since a footer's offsets must fit the length. */
    public static Sample ofEnds(byte[] file) {
        int gapKiB = (file.length - 2 * END_BYTES) / 1024;
        if (gapKiB <= 0) {
            return of(file);
        }
        return new Sample("concat(" + literal(Arrays.copyOf(file, END_BYTES)) + ", repeat(repeat(char(0), 1024), "
                + gapKiB + "), " + literal(Arrays.copyOfRange(file, END_BYTES + gapKiB * 1024, file.length)) + ")");
    }

    private static String literal(byte[] bytes) {
        return "base64Decode('" + Base64.getEncoder().encodeToString(bytes) + "')";
    }

    public List<Field> columns(ClickHouseServer server, ClickHouseFormat format) {
        String describe = "DESCRIBE format(" + format + ", " + expression + ") FORMAT CSV";
        // The limit on a query's size counts only as a URL parameter.
        String reply = server.withParameters(SETTINGS).query(describe);
        try (CSVParser rows = CSVParser.parse(reply, CSVFormat.RFC4180)) {
            return rows.stream()
                    .map(row -> new Field(row.get(0), inUtc(row.get(1))))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In the server's own zone, a time that daylight saving skips would not read back as written. */
    private static String inUtc(String type) {
        return type.replaceAll("\\(DateTime\\)", "(DateTime('UTC'))")
                .replaceAll("\\(DateTime64\\((\\d)\\)\\)", "(DateTime64($1, 'UTC'))");
    }
}
