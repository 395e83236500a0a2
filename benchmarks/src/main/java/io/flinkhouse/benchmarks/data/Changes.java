package io.flinkhouse.benchmarks.data;

import org.apache.flink.types.RowKind;

/**
 * A changelog in which each change follows from its number. One in five inserts the next key. The others update or,
 * one in sixteen, delete an earlier one, and nine in ten of those pick among a tenth of the keys.
 */
public final class Changes {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final String HASH_SQL = "bitShiftRight(number * " + Long.toUnsignedString(GOLDEN) + ", 33)";

    /** {@link #key} of the column {@code number}. */
    public static final String KEY_SQL = ("toUInt64(multiIf(number % 5 = 0, intDiv(number, 5), H % 10 = 0,"
                    + " intDiv(H, 160) % (intDiv(number, 5) + 1), intDiv(H, 160) % (intDiv(number, 50) + 1) * 10))")
            .replace("H", HASH_SQL);

    /** Whether the change of the column {@code number} is a delete. */
    public static final String DELETES_SQL = "number % 5 != 0 AND intDiv(" + HASH_SQL + ", 10) % 16 = 0";

    private Changes() {}

    private static long hash(long number) {
        return (number * GOLDEN) >>> 33;
    }

    public static long key(long number) {
        long hash = hash(number);
        if (number % 5 == 0) {
            return number / 5;
        }
        return hash % 10 == 0 ? hash / 160 % (number / 5 + 1) : hash / 160 % (number / 50 + 1) * 10;
    }

    public static RowKind kind(long number) {
        if (number % 5 == 0) {
            return RowKind.INSERT;
        }
        return hash(number) / 10 % 16 == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER;
    }
}
