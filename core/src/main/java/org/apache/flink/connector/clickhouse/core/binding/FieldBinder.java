package org.apache.flink.connector.clickhouse.core.binding;

import java.io.Serializable;
import org.apache.flink.connector.clickhouse.core.column.ColumnWriter;
import org.apache.flink.connector.clickhouse.core.column.Step;

/** Makes the step that moves one field of each record into its column. */
@FunctionalInterface
public interface FieldBinder extends Serializable {
    Step bindTo(ColumnWriter column);
}
