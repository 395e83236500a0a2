package org.apache.flink.connector.clickhouse.core.type;

import java.util.Map;

/** The types that are stored as some other type. */
public final class StoredAs {
    private static final Map<TypeKind, ColumnType> GEO = Map.of(
            TypeKind.POINT, ColumnType.parse("Tuple(Float64, Float64)"),
            TypeKind.RING, ColumnType.parse("Array(Point)"),
            TypeKind.LINE_STRING, ColumnType.parse("Array(Point)"),
            TypeKind.MULTI_LINE_STRING, ColumnType.parse("Array(LineString)"),
            TypeKind.POLYGON, ColumnType.parse("Array(Ring)"),
            TypeKind.MULTI_POLYGON, ColumnType.parse("Array(Polygon)"),
            TypeKind.GEOMETRY,
                    ColumnType.parse("Variant(LineString, MultiLineString, MultiPolygon, Point, Polygon, Ring)"));

    private StoredAs() {}

    /** The type that {@code type} is stored as, which is mostly itself. */
    public static ColumnType of(ColumnType type) {
        return type.kind() == TypeKind.SIMPLE_AGGREGATE_FUNCTION
                ? of(type.child(0))
                : GEO.getOrDefault(type.kind(), type);
    }

    /** The type inside the wrappers, and for a geo type other than Geometry the tuple or array that it is made of. */
    public static ColumnType unwrapped(ColumnType type) {
        ColumnType plain = type.unwrapped();
        return plain.kind() == TypeKind.GEOMETRY ? plain : of(plain);
    }
}
