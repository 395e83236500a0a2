package io.flinkhouse.examples.demo;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.clickhouse.data.ClickHouseFormat;
import com.google.common.base.Throwables;
import io.flinkhouse.examples.demo.infer.DelimitedSurvey;
import io.flinkhouse.examples.demo.infer.JsonSurvey;
import io.flinkhouse.examples.demo.infer.Survey;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The file that the user chose, and what they said about it.
 *
 * @param delimiter null unless given
 * @param header whether the first line names the columns; null unless given
 */
record FileChoice(
        DataFile file,
        @Nullable Character delimiter,
        @Nullable Boolean header) {
    private static final Map<String, ClickHouseFormat> BY_SIGNATURE = Map.of(
            "PAR1", ClickHouseFormat.Parquet,
            "Obj\u0001", ClickHouseFormat.Avro,
            "ARROW1", ClickHouseFormat.Arrow,
            "\u00ff\u00ff\u00ff\u00ff", ClickHouseFormat.ArrowStream,
            // ORC's signature is too short to tell from a word of text.
            "ORC[\\x00-\\x08\\n\\x0b\\x0c\\x0e-\\x1f\\x7f-\\xff]|ORC.{0,200}\\x00", ClickHouseFormat.ORC);

    /** Tells the format from the content, and reads a text file through to learn its columns. */
    Input toInput() {
        String path = file.path();
        checkArgument(Files.exists(Path.of(path)), "There is no file %s.", path);
        checkArgument(Files.isRegularFile(Path.of(path)), "%s is not a regular file.", path);
        try {
            String start;
            try (InputStream bytes = file.open()) {
                start = new String(bytes.readNBytes(1 << 16), ISO_8859_1);
            }
            for (Map.Entry<String, ClickHouseFormat> binary : BY_SIGNATURE.entrySet()) {
                if (Pattern.compile(binary.getKey(), Pattern.DOTALL)
                        .matcher(start)
                        .lookingAt()) {
                    return new BinaryFile(file, binary.getValue());
                }
            }
            checkArgument(
                    start.indexOf(0) < 0,
                    "it is neither UTF-8 text nor Parquet, Avro, Arrow or ORC. If it is UTF-16, convert it with iconv.");
            return new TextFile(file, survey(start.replaceFirst("^\u00ef\u00bb\u00bf", "")));
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            Throwable cause = Throwables.getRootCause(e);
            throw new IllegalArgumentException("Cannot load " + path + ": " + reason(cause), e);
        }
    }

    private static String reason(Throwable cause) {
        if (cause instanceof CharacterCodingException) {
            return "it is not UTF-8. Convert it first, as with iconv -f latin1 -t utf-8.";
        } else if (cause instanceof EOFException) {
            return "the gzip data ends too early.";
        }
        return cause instanceof AccessDeniedException ? "permission denied." : String.valueOf(cause.getMessage());
    }

    private Survey survey(String start) throws IOException {
        String firstLine = start.lines()
                .filter(line -> !line.isBlank())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it is empty."));
        checkArgument(
                start.contains("\n") || !start.contains("\r"),
                "its lines end in bare carriage returns. Convert it first, as with tr '\\r' '\\n'.");
        boolean csv = delimiter != null || isNamed("csv");
        try (BufferedReader text = file.openText()) {
            if (isNamed("jsonl?|ndjson") || (!csv && firstLine.strip().startsWith("{"))) {
                return new JsonSurvey(text);
            }
            return (isNamed("tsv|tab") && delimiter == null) || (!csv && firstLine.contains("\t"))
                    ? DelimitedSurvey.ofTsv(text, header)
                    : DelimitedSurvey.ofCsv(text, delimiter, header);
        }
    }

    private boolean isNamed(String extensions) {
        return file.path().matches("(?is).*\\.(" + extensions + ")(\\.gz)?");
    }
}
