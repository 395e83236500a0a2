package org.apache.flink.connector.clickhouse.internal.adapter;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;

/** A writer with state and committables. */
@Internal
public interface WriterAdapter<T, S, C> extends StatefulSinkWriter<T, S>, CommittingSinkWriter<T, C> {}
