package io.flinkhouse.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A user's file, gzipped or not. */
record DataFile(String path) implements Serializable {
    InputStream open() throws IOException {
        InputStream bytes = new BufferedInputStream(Files.newInputStream(Path.of(path)));
        bytes.mark(2);
        boolean gzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        bytes.reset();
        return gzipped ? new GZIPInputStream(bytes, 1 << 16) : bytes;
    }

    /** Fails on bytes that are not UTF-8, where a plain reader would replace them. */
    BufferedReader openText() throws IOException {
        BufferedReader text = new BufferedReader(new InputStreamReader(open(), UTF_8.newDecoder()));
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        return text;
    }

    String tableName() {
        String name = Path.of(path)
                .getFileName()
                .toString()
                .replaceFirst("(\\.\\w+)?(\\.gz)?$", "")
                .replaceAll("\\W+", "_");
        return Ascii.truncate(name.matches("[A-Za-z].*") ? name : "data_" + name, 100, "");
    }
}
