/** The job and the task around a sink, in one form for every Flink version. */
@NullMarked
package org.apache.flink.connector.clickhouse.internal.job;

import org.jspecify.annotations.NullMarked;
