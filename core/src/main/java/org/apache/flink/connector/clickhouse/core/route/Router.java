package org.apache.flink.connector.clickhouse.core.route;

import org.apache.flink.connector.clickhouse.core.schema.TableName;

/** Picks each record's lane. */
public interface Router<T> {
    /** @throws UnroutableException if the record has nowhere to go */
    Lane<T> laneOf(T record);

    /** Whether records go to several lanes, which then share the size limit of one batch. */
    default boolean fansOut() {
        return true;
    }

    /** Frees what it holds for tables that have had no record since this time. */
    default void releaseIdle(long epochMillis) {}

    /** Inserts into the table itself. */
    static <T> Router<T> oneTable(Lanes<T> lanes, TableName table) {
        return to(lanes.open(table));
    }

    /** Inserts into the local tables behind a Distributed table, unless only that can order a key's changes. */
    static <T> Router<T> shards(Lanes<T> lanes, TableName table) {
        return lanes.movesRowsBetweenShards(table) ? oneTable(lanes, table) : ShardRouter.open(lanes, table);
    }

    static <T> Router<T> to(Lane<T> only) {
        return new Router<>() {
            @Override
            public Lane<T> laneOf(T record) {
                return only;
            }

            @Override
            public boolean fansOut() {
                return false;
            }
        };
    }
}
