package org.apache.flink.connector.clickhouse.delivery;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** The local file system, full after 20 files. Only root could mount a real one that small. */
public final class SmallFileSystem implements FileSystemFactory {
    static final String SCHEME = "small";

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FileSystem create(URI uri) {
        AtomicInteger room = new AtomicInteger(20);
        return new LocalFileSystem() {
            @Override
            public URI getUri() {
                return URI.create(SCHEME + ":///");
            }

            @Override
            public FSDataOutputStream create(Path file, WriteMode mode) throws IOException {
                if (room.decrementAndGet() < 0) {
                    throw new IOException("No space left on device");
                }
                return super.create(file, mode);
            }
        };
    }
}
