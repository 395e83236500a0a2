package org.apache.flink.connector.clickhouse.core.column;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Finds the methods from which steps are put together. */
public final class Handles {
    private Handles() {}

    public static MethodHandle virtual(Class<?> owner, String name, Class<?> result, Class<?> parameter) {
        try {
            return MethodHandles.lookup().findVirtual(owner, name, methodType(result, parameter));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    /** A static method that {@code lookup} has access to. */
    public static MethodHandle ofStatic(
            MethodHandles.Lookup lookup, Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return lookup.findStatic(owner, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
