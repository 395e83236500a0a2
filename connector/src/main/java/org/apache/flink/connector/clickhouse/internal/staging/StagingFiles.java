package org.apache.flink.connector.clickhouse.internal.staging;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.flink.connector.clickhouse.core.bytes.Body;
import org.apache.flink.connector.clickhouse.core.bytes.ByteBuf;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The few file operations that staging needs. None renames or appends, so an object store will do. */
final class StagingFiles {
    /** The JDK copies each read through a native buffer of its size. */
    private static final int READ_BYTES = 1 << 17;

    private StagingFiles() {}

    static OutputStream create(Path file) throws IOException {
        return file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE);
    }

    static void write(Path file, Body content) throws IOException {
        try (OutputStream out = create(file)) {
            content.writeTo(out);
        }
    }

    static void read(Path file, ByteBuf target) throws IOException {
        target.reserve(Math.toIntExact(file.getFileSystem().getFileStatus(file).getLen() + READ_BYTES));
        try (InputStream in = file.getFileSystem().open(file)) {
            for (int read = 0; read >= 0; read = in.read(target.reserve(READ_BYTES), target.size(), READ_BYTES)) {
                target.setSize(target.size() + read);
            }
        }
    }

    static void delete(Path file) throws IOException {
        file.getFileSystem().delete(file, false);
    }

    /** Empty if the directory is not there. */
    static List<FileStatus> list(Path directory) throws IOException {
        try {
            FileStatus[] entries = directory.getFileSystem().listStatus(directory);
            return entries == null ? List.of() : List.of(entries);
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }
}
