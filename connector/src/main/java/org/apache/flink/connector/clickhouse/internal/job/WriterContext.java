package org.apache.flink.connector.clickhouse.internal.job;

import static java.util.Objects.requireNonNull;

import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.connector.base.sink.writer.ElementConverter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.jspecify.annotations.Nullable;

/** What a writer needs of Flink, in one form for every Flink version. */
@Internal
public final class WriterContext {
    private final int subtask;
    private final int parallelism;
    private final int attempt;
    private final OptionalLong restoredCheckpoint;
    private final MailboxExecutor mailbox;
    private final ProcessingTimeService timers;
    private final SinkWriterMetricGroup metrics;
    private final Consumer<ElementConverter<?, ?>> converterOpener;
    private SinkWriter.@Nullable Context element;

    public WriterContext(
            int subtask,
            int parallelism,
            int attempt,
            OptionalLong restoredCheckpoint,
            MailboxExecutor mailbox,
            ProcessingTimeService timers,
            SinkWriterMetricGroup metrics,
            Consumer<ElementConverter<?, ?>> converterOpener) {
        this.subtask = subtask;
        this.parallelism = parallelism;
        this.attempt = attempt;
        this.restoredCheckpoint = restoredCheckpoint;
        this.mailbox = mailbox;
        this.timers = timers;
        this.metrics = metrics;
        this.converterOpener = converterOpener;
    }

    public int subtask() {
        return subtask;
    }

    public int parallelism() {
        return parallelism;
    }

    public int attempt() {
        return attempt;
    }

    public OptionalLong restoredCheckpoint() {
        return restoredCheckpoint;
    }

    public MailboxExecutor mailbox() {
        return mailbox;
    }

    public ProcessingTimeService timers() {
        return timers;
    }

    public SinkWriterMetricGroup metrics() {
        return metrics;
    }

    public void open(ElementConverter<?, ?> converter) {
        converterOpener.accept(converter);
    }

    /** The timestamp and watermark of the record that is being written. */
    public SinkWriter.Context element() {
        return requireNonNull(element);
    }

    public void setElement(SinkWriter.Context current) {
        // Flink passes the same object each time, and a store would cost a write barrier.
        if (element != current) {
            element = current;
        }
    }
}
