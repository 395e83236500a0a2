package org.apache.flink.connector.clickhouse.core.binding;

import java.io.Serializable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Makes, for each encoder, what turns a record into an equal one that its fields read more quickly. */
@FunctionalInterface
public interface Preparation<T> extends Supplier<UnaryOperator<T>>, Serializable {}
