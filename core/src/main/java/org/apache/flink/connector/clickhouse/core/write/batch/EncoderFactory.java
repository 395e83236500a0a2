package org.apache.flink.connector.clickhouse.core.write.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.function.Supplier;
import org.apache.flink.connector.clickhouse.core.server.schema.TableName;
import org.apache.flink.connector.clickhouse.core.server.schema.TableSchema;
import org.apache.flink.connector.clickhouse.exception.RowException;
import org.apache.flink.connector.clickhouse.exception.SchemaException;
import org.jspecify.annotations.Nullable;

/** Makes the encoder of one kind of record, at start and again whenever the table has changed. */
public interface EncoderFactory<T> extends Serializable {
    /** @throws SchemaException listing every mismatch between the records' type and the table */
    BatchEncoder<T> create(TableSchema table, EncoderSettings settings);

    /**
     * Called once for a writer; null if each record can go to its encoder at once.
     *
     * @param deadLetters whether the job goes on past a refused record
     */
    default @Nullable RecordCompactor<T> compactor(boolean deadLetters) {
        return null;
    }

    /** Null if the records cannot tell what columns they need. */
    default @Nullable RecordSchema<T> schema() {
        return null;
    }

    /** The schema of a table that is about to be opened, if the factory has just read it. */
    default @Nullable TableSchema knownSchema(TableName table) {
        return null;
    }

    /** Whether the factory itself changes the tables, so that a schema of a moment ago may not do. */
    default boolean altersTables() {
        return false;
    }

    /** Whether a record can concern another shard of this Distributed table than its own. */
    default boolean movesRowsBetweenShards(Supplier<TableSchema> table) {
        return false;
    }

    /** False once the encoders have made rows of which a second copy would do lasting harm. Any thread may ask. */
    default boolean rowsMayRepeat() {
        return true;
    }

    /** What a replay needs of a record that never reached an encoder. */
    default RowContent contentOf(T record) {
        return RowContent.NONE;
    }

    /** A record that never reached an encoder, as {@link RowException#record} would give it. */
    default byte[] describe(T record) {
        return record instanceof byte[]
                ? (byte[]) record
                : String.valueOf(record).getBytes(UTF_8);
    }
}
