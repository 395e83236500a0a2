package org.apache.flink.connector.clickhouse.internal.changelog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.clickhouse.core.binding.RecordField;
import org.apache.flink.connector.clickhouse.core.binding.RecordShape;
import org.apache.flink.connector.clickhouse.core.changelog.Canonical;
import org.apache.flink.connector.clickhouse.core.changelog.Change;
import org.apache.flink.connector.clickhouse.core.changelog.ChangePlan;
import org.apache.flink.connector.clickhouse.core.changelog.ChangeStream;
import org.apache.flink.connector.clickhouse.core.changelog.ChangeTable;
import org.apache.flink.connector.clickhouse.core.route.Servers;
import org.apache.flink.connector.clickhouse.core.schema.SchemaReader;
import org.apache.flink.connector.clickhouse.core.schema.TableSchema;
import org.apache.flink.connector.clickhouse.internal.config.SinkConfig;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last row of each key, and retracts it when a change would not reach it otherwise. The stream's own
 * retractions do not suffice: Flink's upsert materializer swallows update-befores, and a delete may hold only the key.
 * For a table that needs none of this it keeps nothing.
 */
final class LastRows<T> extends KeyedProcessFunction<String, T, T> {
    private static final long serialVersionUID = 1L;

    private final Configuration options;
    private final RecordShape<T> shape;
    private final RowKinds<T> kinds;
    private final ChangeStream stream;
    private final ValueStateDescriptor<T> descriptor;

    private transient @Nullable ChangePlan<T> plan;
    private transient @Nullable ValueState<T> state;
    private transient @Nullable List<RecordField<T>> moving;

    LastRows(
            Configuration options,
            RecordShape<T> shape,
            RowKinds<T> kinds,
            ChangeStream stream,
            TypeInformation<T> type) {
        this.options = options;
        this.shape = shape;
        this.kinds = kinds;
        this.stream = stream;
        descriptor = new ValueStateDescriptor<>("last-row", type);
    }

    @Override
    public void processElement(T row, Context context, Collector<T> out) throws Exception {
        if (plan == null) {
            start();
        }
        if (state == null) {
            out.collect(row);
            return;
        }
        T last = state.value();
        if (kinds.of(row) == Change.RETRACT) {
            // With no row kept, as in a new job run, the stream's own retraction is all there is.
            if (last == null) {
                requireNonNull(plan).requirePlace(row);
            }
            out.collect(last == null ? row : retraction(last));
            state.clear();
            return;
        }
        if (last != null
                && (requireNonNull(plan).retractsEveryUpdate() || !place(last).equals(place(row)))) {
            out.collect(retraction(last));
        }
        state.update(descriptor.getSerializer().copy(row));
        out.collect(row);
    }

    /** Done at the first record, because the Flink lines have no {@code open} in common. */
    private void start() {
        SinkConfig config = new SinkConfig(options);
        try (Servers servers = config.connect(0)) {
            TableSchema table =
                    SchemaReader.read(servers.replicas(), config.connection().table());
            plan = new ChangePlan<>(ChangeTable.of(table, servers.replicas()), shape, stream);
        }
        moving = plan.movingFields();
        state = plan.needsLastRow() ? getRuntimeContext().getState(descriptor) : null;
    }

    private String place(T row) throws Exception {
        return Canonical.of(row, requireNonNull(moving), shape.adapter());
    }

    private T retraction(T last) {
        kinds.setKind(last, RowKind.DELETE);
        return last;
    }
}
