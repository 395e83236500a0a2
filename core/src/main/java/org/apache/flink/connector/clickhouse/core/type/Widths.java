package org.apache.flink.connector.clickhouse.core.type;

import java.util.UUID;

/** The size of a scalar, which is the same in Native and in RowBinary. */
public final class Widths {
    private Widths() {}

    /** The bytes that each value takes; 0 if the type is no scalar of a fixed size. */
    public static int of(ColumnType type) {
        switch (type.kind()) {
            case BOOL:
            case ENUM8:
                return 1;
            case ENUM16:
            case BFLOAT16:
            case DATE:
                return 2;
            case FLOAT32:
            case DATE32:
            case DATE_TIME:
            case TIME:
            case IPV4:
                return 4;
            case FLOAT64:
            case DATE_TIME64:
            case TIME64:
                return 8;
            case UUID:
            case IPV6:
                return 16;
            case DECIMAL:
                int digits = type.precision();
                return digits <= 9 ? 4 : digits <= 18 ? 8 : digits <= 38 ? 16 : 32;
            case FIXED_STRING:
                return type.precision();
            default:
                return type.kind().isInteger() ? type.kind().integerBytes() : 0;
        }
    }
}
