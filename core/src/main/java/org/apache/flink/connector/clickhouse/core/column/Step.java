package org.apache.flink.connector.clickhouse.core.column;

import com.google.common.collect.Lists;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * One part of writing a record, mostly one field to one column. Its code is kept apart from the objects that it works
 * on, so that {@link Chains} can share what the JVM has compiled.
 */
public final class Step {
    private static final MethodHandle WRITE_ROW = Handles.virtual(RowWriter.class, "write", void.class, Object.class);

    /** Steps with equal keys have the same code. */
    final List<Object> key;

    final List<?> operands;
    private final Supplier<MethodHandle> code;

    /**
     * @param constants all that {@code code} depends on, beside the classes of the operands
     * @param code makes a handle that takes the operands and then a record, and keeps no state
     */
    public Step(List<?> constants, List<?> operands, Supplier<MethodHandle> code) {
        this.key = new ArrayList<>(constants);
        this.operands = operands;
        this.code = code;
        operands.forEach(operand -> key.add(operand.getClass()));
    }

    public static Step of(RowWriter<?> writer) {
        return new Step(List.of(), List.of(writer), () -> WRITE_ROW);
    }

    /** Takes objects. Its casts to the operands' exact classes spare it every virtual call. */
    MethodHandle code() {
        MethodType exact = MethodType.methodType(void.class, Lists.transform(operands, Object::getClass))
                .appendParameterTypes(Object.class);
        return code.get().asType(exact).asType(exact.erase());
    }
}
