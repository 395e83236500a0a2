package io.flinkhouse.benchmarks;

import static java.util.Objects.requireNonNull;

import io.flinkhouse.benchmarks.job.Contender;
import io.flinkhouse.benchmarks.job.Kind;
import io.flinkhouse.benchmarks.job.Names;
import io.flinkhouse.benchmarks.report.Sample;
import io.flinkhouse.benchmarks.report.Sample.Focus;
import io.flinkhouse.benchmarks.server.TableKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs comparisons: a warm-up for each contender, then rounds in which they take turns. */
final class Rounds {
    private static final long FIRST_ROWS = 50_000;
    /** The discarding sink needs no longer to show what the source costs. */
    private static final double DISCARD_SECONDS = 0.25;

    private final Arena arena;
    private final Options options;
    private final List<Sample> samples = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    Rounds(Arena arena, Options options) {
        this.arena = arena;
        this.options = options;
    }

    List<Sample> samples() {
        return samples;
    }

    List<String> failures() {
        return failures;
    }

    void run(Comparison comparison) throws IOException {
        Map<Contender, Long> rows = new HashMap<>();
        for (TableKind table : comparison.tables()) {
            takeTurns(comparison, table, comparison.contenders(), rows);
            // Apart, because an idle server gives up its memory, and the next run would pay for getting it back.
            takeTurns(comparison, table, comparison.baselines(), rows);
        }
        arena.endJvms();
    }

    /** A contender that fails has no result for that table, and the others go on. */
    private void takeTurns(
            Comparison comparison, TableKind table, List<Contender> contenders, Map<Contender, Long> rows)
            throws IOException {
        List<Contender> order = new ArrayList<>(contenders);
        Map<Contender, List<Sample>> runs = new LinkedHashMap<>();
        order.forEach(contender -> runs.put(contender, new ArrayList<>()));
        // Round 0 is the warm-up. A trickle's rows are its samples.
        for (int round = 0; round <= (comparison.focus() == Focus.DELAY ? 1 : options.rounds); round++) {
            for (Contender contender : order) {
                List<Sample> own = runs.get(contender);
                try {
                    if (round == 0) {
                        rows.put(contender, warmUp(comparison, table, contender, rows.get(contender)));
                    } else if (own != null) {
                        own.add(run(
                                comparison, table, contender, requireNonNull(rows.get(contender)), "round " + round));
                    }
                } catch (IllegalStateException e) {
                    System.err.println(contender + " failed. " + e.getMessage());
                    failures.add(contender + " in " + comparison.name() + ", " + Names.of(comparison.data()) + " into "
                            + Names.of(table) + ".");
                    runs.remove(contender);
                    rows.remove(contender);
                }
            }
            // So that no contender always goes first.
            Collections.rotate(order, 1);
        }
        runs.values().forEach(samples::addAll);
    }

    /**
     * Returns the rows for a measured run.
     *
     * @param earlierRows those for the table before, if the JVM is already warm
     */
    long warmUp(Comparison comparison, TableKind table, Contender contender, @Nullable Long earlierRows)
            throws IOException {
        // Equal rows matter only where they are merged. A Null table would take them too quickly to be timed well.
        long fixed = comparison.focus() == Focus.THROUGHPUT && options.rows > 0
                ? options.rows
                : table == TableKind.NULL ? 0 : comparison.rows();
        long rows = earlierRows != null ? earlierRows : FIRST_ROWS;
        int runs = earlierRows != null || comparison.focus() == Focus.DELAY
                ? Math.min(1, options.warmUps)
                : options.warmUps;
        double seconds = contender.kind() == Kind.DISCARD
                ? DISCARD_SECONDS
                : options.seconds * (table == TableKind.NULL ? 2 : 1);
        for (int i = 0; i < runs; i++) {
            // The last has the full size, or the first measured run would pay for the server's growth.
            long most = i == runs - 1 ? fixed : Math.min(fixed, rows);
            long size = comparison.focus() == Focus.DELAY ? 2 : fixed > 0 ? most : rows;
            rows = Math.round(run(comparison, table, contender, size, "warm-up").rowsPerSecond() * seconds / 1000 + 1)
                    * 1000;
        }
        return fixed > 0 ? fixed : rows;
    }

    private Sample run(Comparison comparison, TableKind table, Contender contender, long rows, String stage)
            throws IOException {
        String jvm = contender.kind() == Kind.DISCARD ? "discard" : contender.toString();
        Sample sample = arena.run(comparison, table, contender, rows, jvm);
        System.err.printf(
                Locale.ROOT,
                "%s, %-7s  %-28s %,11d rows %6.2f s %,12.0f a second%n",
                sample.group(),
                stage,
                contender,
                rows,
                sample.usage().nanos() / 1e9,
                sample.rowsPerSecond());
        return sample;
    }
}
