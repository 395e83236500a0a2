package org.apache.flink.connector.clickhouse.internal.changelog;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** A class apart, so that a job without Flink's table jars never loads RowData. */
enum RowDataKinds implements RowKinds<RowData> {
    INSTANCE;

    @Override
    public RowKind kindOf(RowData record) {
        return record.getRowKind();
    }
}
