package org.apache.flink.connector.clickhouse.internal.write.staging;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.flink.connector.clickhouse.options.SinkOptions;

/** Works out, from what one writer has staged since its last checkpoint, how much room the sink needs. Thread-safe. */
final class SpaceEstimate {
    private static final Pattern OUT_OF_SPACE =
            Pattern.compile("no space|not enough space|quota|storage.?full|free drive", Pattern.CASE_INSENSITIVE);

    private final long intervalMillis;
    private final int parallelism;
    private final AtomicLong bytes = new AtomicLong();
    private volatile long sinceNanos = System.nanoTime();

    /** @param intervalMillis negative in batch mode */
    SpaceEstimate(long intervalMillis, int parallelism) {
        this.intervalMillis = intervalMillis;
        this.parallelism = parallelism;
    }

    void staged(long fileBytes) {
        bytes.addAndGet(fileBytes);
    }

    void checkpointed() {
        bytes.set(0);
        sinceNanos = System.nanoTime();
    }

    /**
     * Sentences to follow the message of a failed write; none unless the file system is full.
     *
     * @param batchBytes the uncompressed size of the batch that found no room
     */
    String advice(IOException failure, long batchBytes) {
        if (Throwables.getCausalChain(failure).stream()
                .noneMatch(cause ->
                        OUT_OF_SPACE.matcher(String.valueOf(cause.getMessage())).find())) {
            return "";
        }
        long staged = Math.max(bytes.get(), batchBytes);
        long millis = Math.max(1, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sinceNanos));
        String option = SinkOptions.STAGING_PATH.key();
        if (intervalMillis < 0) {
            return ". In batch mode the whole input is staged before any of it is inserted, and this subtask needed "
                    + size(staged) + " so far. Its " + parallelism + " subtasks need more than "
                    + size(staged * parallelism)
                    + ". Point " + option + " to a place with room for the compressed input, or run in streaming mode.";
        }
        // Those of up to two intervals are being committed while those of the next are staged.
        long needed = (long) (3.0 * parallelism * staged * Math.max(1.0, (double) intervalMillis / millis));
        return ". Batches stay staged until a checkpoint has completed, and this subtask needed " + size(staged)
                + " in " + millis + " ms. At that rate, with a checkpoint every " + intervalMillis
                + " ms, the sink needs about "
                + size(needed) + ". Point " + option
                + " to a place with that much room, or shorten execution.checkpointing.interval.";
    }

    private static String size(long bytes) {
        return bytes < 10 << 20 ? (bytes + 1023) / 1024 + " KiB" : (bytes >> 20) + " MiB";
    }
}
