package org.apache.flink.connector.clickhouse.testing;

import com.clickhouse.data.ClickHouseDataType;
import com.clickhouse.utils.writer.DataWriter;
import java.io.IOException;
import org.apache.flink.connector.clickhouse.convertor.ClickHouseConvertor;
import org.apache.flink.connector.clickhouse.convertor.POJOConvertor;
import org.apache.flink.connector.clickhouse.sink.ClickHouseAsyncSink;
import org.apache.flink.connector.clickhouse.sink.ClickHouseClientConfig;

/** An {@link Event} through the documented interface. */
public final class EventConvertor extends POJOConvertor<Event> {
    private static final long serialVersionUID = 1L;

    public EventConvertor() {
        super(false);
    }

    /** The documented sink, with batches of 100 rows. */
    public static ClickHouseAsyncSink<Event> sink(ClickHouseClientConfig config) {
        return new ClickHouseAsyncSink<>(
                new ClickHouseConvertor<>(Event.class, new EventConvertor()),
                100,
                2,
                1000,
                1 << 20,
                1000,
                1000,
                config);
    }

    @Override
    public void instrument(DataWriter writer, Event event) throws IOException {
        writer.writeUInt64(event.id, false, ClickHouseDataType.UInt64, false, "id");
        writer.writeString(event.name, false, ClickHouseDataType.String, false, "name");
        writer.writeInt32(Math.toIntExact(event.amount), false, ClickHouseDataType.Int32, false, "amount");
    }
}
