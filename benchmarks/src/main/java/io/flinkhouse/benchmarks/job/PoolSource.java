package io.flinkhouse.benchmarks.job;

import static java.util.Objects.requireNonNull;

import io.flinkhouse.benchmarks.data.Form;
import io.flinkhouse.benchmarks.data.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The source of every contender. Flink's own sources cost an object a record, so they only number the chunks. */
final class PoolSource implements FlatMapFunction<Long, Object> {
    private static final long serialVersionUID = 1L;
    private static final int CHUNK_ROWS = 256;

    // Static, because the job runs in this JVM and a pool is too large to go in its graph.
    private static final Map<List<Object>, LongFunction<Object>> POOLS = new HashMap<>();
    private static volatile @Nullable Feed feed;

    private record Feed(LongFunction<Object> records, long rows, int chunkRows, Meter meter) {}

    private PoolSource() {}

    static LongFunction<Object> records(Job job, Program program) {
        Form form = job.contender().form();
        return POOLS.computeIfAbsent(List.of(job.data(), form), key -> form.records(job.data(), program));
    }

    static DataStream<Object> stream(StreamExecutionEnvironment env, Job job, Program program) {
        DataStream<Long> chunks = job.pace() == Job.Pace.FLAT_OUT
                ? env.fromSequence(0, (job.rows() - 1) / CHUNK_ROWS)
                : env.fromSource(
                        new DataGeneratorSource<Long>(
                                id -> id, job.rows(), RateLimiterStrategy.perSecond(1), Types.LONG),
                        WatermarkStrategy.noWatermarks(),
                        "trickle");
        return chunks.flatMap(new PoolSource(), job.contender().form().type(job.data(), program));
    }

    /** Readies the source for the job that is about to be submitted. */
    static Meter arm(Job job, Program program) {
        LongFunction<Object> records = records(job, program);
        Meter meter = new Meter();
        feed = new Feed(records, job.rows(), job.pace() == Job.Pace.FLAT_OUT ? CHUNK_ROWS : 1, meter);
        return meter;
    }

    @Override
    public void flatMap(Long chunk, Collector<Object> out) {
        Feed current = requireNonNull(feed);
        long from = chunk * current.chunkRows;
        long to = Math.min(from + current.chunkRows, current.rows);
        current.meter.beforeRows(from, to, current.rows);
        if (current.chunkRows == 1) {
            current.meter.noteEmitTime();
        }
        for (long id = from; id < to; id++) {
            Object record = current.records.apply(id);
            if (record instanceof RowData row && row.getRowKind() == RowKind.UPDATE_AFTER) {
                // As a database's log has it: two records, which count as one change.
                row.setRowKind(RowKind.UPDATE_BEFORE);
                out.collect(row);
                row.setRowKind(RowKind.UPDATE_AFTER);
            }
            out.collect(record);
        }
    }
}
