package org.apache.flink.connector.clickhouse.core.column;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.connector.clickhouse.core.value.PerClass;

/**
 * Joins steps into chains of method handles. The JVM compiles each chain on its own, so a record is written by
 * straight-line code with no boxing and no virtual call, as if by hand. Subtasks, tables and restarts that have the same
 * steps share a chain, and do not wait for the compiler again.
 */
public final class Chains {
    /** A longer chain would pass the compiler's budget for inlining. */
    private static final int STEPS_IN_A_CHAIN = 8;

    private static final int CHAINS_KEPT = 2000;

    /** Under one of a job's own classes if the chain names one, so that it ends with the job. */
    private static final PerClass<Cache<List<Object>, MethodHandle>> MADE = new PerClass<>(
            owner -> CacheBuilder.newBuilder().maximumSize(CHAINS_KEPT).build());

    private Chains() {}

    /** The writer that takes these steps in order. */
    public static <T> RowWriter<T> of(List<Step> steps) {
        List<List<Step>> parts = Lists.partition(steps, STEPS_IN_A_CHAIN);
        MethodHandle[] chains = parts.stream().map(Chains::chain).toArray(MethodHandle[]::new);
        Object[][] operands = parts.stream()
                .map(part ->
                        part.stream().flatMap(step -> step.operands.stream()).toArray())
                .toArray(Object[][]::new);
        return record -> run(chains, operands, record);
    }

    private static MethodHandle chain(List<Step> steps) {
        List<Object> key = steps.stream().map(step -> step.key).collect(Collectors.toList());
        Class<?> owner = steps.stream()
                .flatMap(step -> step.key.stream())
                .filter(part -> part instanceof Class && !PerClass.isLasting((Class<?>) part))
                .<Class<?>>map(part -> (Class<?>) part)
                .findFirst()
                .orElse(Chains.class);
        return MADE.get(owner).asMap().computeIfAbsent(key, absent -> sequence(steps, 0, steps.size()));
    }

    /** Of type {@code (Object[] operands, Object record)void}. */
    private static MethodHandle sequence(List<Step> steps, int from, int to) {
        if (to - from > 1) {
            int middle = (from + to) / 2;
            return MethodHandles.foldArguments(sequence(steps, middle, to), sequence(steps, from, middle));
        }
        int first = steps.subList(0, from).stream()
                .mapToInt(step -> step.operands.size())
                .sum();
        int count = steps.get(from).operands.size();
        MethodHandle[] operands =
                IntStream.range(first, first + count).mapToObj(Chains::operand).toArray(MethodHandle[]::new);
        int[] sources = new int[count + 1];
        sources[count] = 1;
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(steps.get(from).code(), 0, operands),
                methodType(void.class, Object[].class, Object.class),
                sources);
    }

    private static MethodHandle operand(int index) {
        return MethodHandles.insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, index);
    }

    private static void run(MethodHandle[] chains, Object[][] operands, Object record) throws Exception {
        try {
            for (int i = 0; i < chains.length; i++) {
                chains[i].invokeExact(operands[i], record);
            }
        } catch (Exception | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }
}
