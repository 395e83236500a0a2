/** The cost of following rows that move, on a large table. */
@NullMarked
package io.flinkhouse.benchmarks.mirror;

import org.jspecify.annotations.NullMarked;
