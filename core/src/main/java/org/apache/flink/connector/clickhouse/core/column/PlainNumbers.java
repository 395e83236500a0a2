package org.apache.flink.connector.clickhouse.core.column;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.primitives.Primitives;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.connector.clickhouse.core.value.Property;
import org.apache.flink.connector.clickhouse.core.value.ValueKind;

/** Reads an object's numbers and times for {@link Cells}. */
final class PlainNumbers {
    /** Up to here, a count of nanoseconds fits a long. */
    private static final long MOST_SECONDS = Long.MAX_VALUE / 1_000_000_000 - 1;

    private PlainNumbers() {}

    /** Tells the step of a property how to read it as a plain number, if it is one. */
    static Step describe(Step step, Class<?> owner, Property property, ColumnWriter column) {
        MethodHandle getter = property.getter();
        Class<?> declared = getter.type().returnType();
        Class<?> plain = Primitives.unwrap(declared);
        ValueKind kind = property.type().kind();
        if (plain == double.class) {
            return step.ofNumber(kind, 0, () -> reader(owner, getter, find("bits", double.class)));
        } else if (plain == boolean.class) {
            return step.ofNumber(kind, 0, () -> reader(owner, getter, find("bit", boolean.class)));
        } else if (Set.of(long.class, int.class, short.class, byte.class).contains(plain)) {
            return step.ofNumber(kind, 0, () -> reader(owner, getter, MethodHandles.identity(long.class)));
        } else if ((plain == Instant.class || plain == LocalDateTime.class) && column instanceof DateTimeWriter) {
            int scale = column.type.scale();
            return step.ofNumber(
                    kind,
                    scale,
                    () -> reader(
                            owner,
                            getter,
                            MethodHandles.insertArguments(find("ticks", long.class, plain), 0, Decimals.tenTo(scale))));
        }
        return step;
    }

    private static MethodHandle find(String name, Class<?>... parameters) {
        return Handles.ofStatic(MethodHandles.lookup(), PlainNumbers.class, name, long.class, parameters);
    }

    private static MethodHandle reader(Class<?> owner, MethodHandle getter, MethodHandle toLong) {
        Class<?> declared = getter.type().returnType();
        MethodHandle convert = toLong.asType(methodType(long.class, declared));
        MethodHandle notPlain = MethodHandles.constant(long.class, Cells.NOT_PLAIN);
        if (!declared.isPrimitive()) {
            convert = MethodHandles.guardWithTest(
                    Handles.ofStatic(MethodHandles.lookup(), Objects.class, "nonNull", boolean.class, Object.class)
                            .asType(methodType(boolean.class, declared)),
                    convert,
                    MethodHandles.dropArguments(notPlain, 0, declared));
        }
        MethodHandle read = MethodHandles.filterReturnValue(getter, convert).asType(methodType(long.class, owner));
        return MethodHandles.dropArguments(read, 1, Object.class);
    }

    static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }

    static long bit(boolean value) {
        return value ? 1 : 0;
    }

    static long ticks(long perSecond, Instant value) {
        return ticks(perSecond, value.getEpochSecond(), value.getNano());
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano") // toEpochSecond gives the seconds.
    static long ticks(long perSecond, LocalDateTime value) {
        return ticks(perSecond, value.toEpochSecond(ZoneOffset.UTC), value.getNano());
    }

    private static long ticks(long perSecond, long second, int nano) {
        return Math.abs(second) > MOST_SECONDS
                ? Cells.NOT_PLAIN
                : second * perSecond + nano / (int) (1_000_000_000 / perSecond);
    }
}
