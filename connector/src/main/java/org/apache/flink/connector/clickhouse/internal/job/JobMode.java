package org.apache.flink.connector.clickhouse.internal.job;

import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** What is left of the job after it has failed, which decides how the sink may fail. */
@Internal
public enum JobMode {
    /** There are no checkpoints, and a task that runs again starts from its first record. */
    BATCH,

    /** Flink deletes the checkpoints of a job that fails for good. */
    STREAMING,

    /** The latest checkpoint outlives the job. */
    STREAMING_RETAINED;

    /** Ends the job for a failure that no restart mends, unless that would throw its state away. */
    public RuntimeException lasting(RuntimeException failure) {
        return this == STREAMING_RETAINED ? new SuppressRestartsException(failure) : failure;
    }
}
