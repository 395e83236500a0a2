package org.apache.flink.connector.clickhouse.core.type;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** The families of ClickHouse types, under the names that the server prints. */
public enum TypeKind {
    INT8("Int8"),
    INT16("Int16"),
    INT32("Int32"),
    INT64("Int64"),
    INT128("Int128"),
    INT256("Int256"),
    UINT8("UInt8"),
    UINT16("UInt16"),
    UINT32("UInt32"),
    UINT64("UInt64"),
    UINT128("UInt128"),
    UINT256("UInt256"),
    BFLOAT16("BFloat16"),
    FLOAT32("Float32"),
    FLOAT64("Float64"),
    BOOL("Bool"),
    DECIMAL("Decimal"),
    STRING("String"),
    FIXED_STRING("FixedString"),
    DATE("Date"),
    DATE32("Date32"),
    DATE_TIME("DateTime"),
    DATE_TIME64("DateTime64"),
    TIME("Time"),
    TIME64("Time64"),
    ENUM8("Enum8"),
    ENUM16("Enum16"),
    UUID("UUID"),
    IPV4("IPv4"),
    IPV6("IPv6"),
    NOTHING("Nothing"),
    NULLABLE("Nullable"),
    LOW_CARDINALITY("LowCardinality"),
    ARRAY("Array"),
    MAP("Map"),
    TUPLE("Tuple"),
    NESTED("Nested"),
    SIMPLE_AGGREGATE_FUNCTION("SimpleAggregateFunction"),
    AGGREGATE_FUNCTION("AggregateFunction"),
    JSON("JSON"),
    VARIANT("Variant"),
    DYNAMIC("Dynamic"),
    POINT("Point"),
    RING("Ring"),
    LINE_STRING("LineString"),
    MULTI_LINE_STRING("MultiLineString"),
    POLYGON("Polygon"),
    MULTI_POLYGON("MultiPolygon"),
    GEOMETRY("Geometry"),
    /** A well-formed name that this version of the connector has no codec for. */
    UNKNOWN("");

    private static final Map<String, TypeKind> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(kind -> kind.serverName, kind -> kind));

    private final String serverName;

    TypeKind(String serverName) {
        this.serverName = serverName;
    }

    static TypeKind named(String name) {
        return BY_NAME.getOrDefault(name, UNKNOWN);
    }

    public boolean isInteger() {
        return compareTo(UINT256) <= 0;
    }

    public boolean isUnsigned() {
        return isInteger() && compareTo(UINT8) >= 0;
    }

    /** The bytes that one value of an integer kind takes. */
    public int integerBytes() {
        return 1 << (ordinal() % UINT8.ordinal());
    }

    /** The bits of an integer kind, less its sign. */
    public int magnitudeBits() {
        return integerBytes() * Byte.SIZE - (isUnsigned() ? 0 : 1);
    }
}
