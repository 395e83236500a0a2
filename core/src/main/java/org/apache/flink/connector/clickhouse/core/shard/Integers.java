package org.apache.flink.connector.clickhouse.core.shard;

import org.apache.flink.connector.clickhouse.core.bytes.LittleEndian;

/** Reads the little-endian integers of one to eight bytes that columns store. */
final class Integers {

    private Integers() {}

    static long unsigned(byte[] in, int at, int length) {
        if (length == Long.BYTES) {
            return LittleEndian.getLong(in, at);
        }
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = (value << Byte.SIZE) | (in[at + i] & 0xFF);
        }
        return value;
    }

    static long signed(byte[] in, int at, int length) {
        int spare = Long.SIZE - length * Byte.SIZE;
        return unsigned(in, at, length) << spare >> spare;
    }

    /** ClickHouse's intHash64: the finalizer of MurmurHash3, after a salt. */
    static long hash(long value) {
        long hash = value ^ 0x4CF2D2BAAE6DA887L;
        hash = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
        hash = (hash ^ (hash >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return hash ^ (hash >>> 33);
    }
}
