package org.apache.flink.connector.clickhouse.testing;

import com.clickhouse.data.ClickHouseDataType;
import com.clickhouse.utils.writer.DataWriter;
import java.io.IOException;
import org.apache.flink.connector.clickhouse.convertor.POJOConvertor;

/** An {@link Event} through the documented interface. */
public final class EventConvertor extends POJOConvertor<Event> {
    private static final long serialVersionUID = 1L;

    public EventConvertor() {
        super(false);
    }

    @Override
    public void instrument(DataWriter writer, Event event) throws IOException {
        writer.writeUInt64(event.id, false, ClickHouseDataType.UInt64, false, "id");
        writer.writeString(event.name, false, ClickHouseDataType.String, false, "name");
        writer.writeInt32(Math.toIntExact(event.amount), false, ClickHouseDataType.Int32, false, "amount");
    }
}
