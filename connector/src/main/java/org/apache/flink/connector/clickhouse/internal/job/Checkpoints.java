package org.apache.flink.connector.clickhouse.internal.job;

import java.io.Serializable;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Where and how often the job takes checkpoints. Only the job's graph can tell, so the sink takes this along. */
@Internal
public final class Checkpoints implements Serializable {
    public static final Checkpoints UNKNOWN = new Checkpoints(null, -1);
    private static final long serialVersionUID = 1L;

    private final @Nullable String directory;
    private final long intervalMillis;

    public Checkpoints(@Nullable String directory, long intervalMillis) {
        this.directory = directory;
        this.intervalMillis = intervalMillis;
    }

    /** Beside the directories that Flink names after its jobs, so that it outlives each of them. */
    public Optional<String> defaultStagingPath() {
        return Optional.ofNullable(directory).map(parent -> new Path(parent, "flinkhouse-staging").toString());
    }

    /** Negative if the job takes none. */
    public long intervalMillis() {
        return intervalMillis;
    }
}
