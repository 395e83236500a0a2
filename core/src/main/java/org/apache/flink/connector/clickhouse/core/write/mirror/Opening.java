package org.apache.flink.connector.clickhouse.core.write.mirror;

import com.google.common.collect.Collections2;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.flink.connector.clickhouse.core.server.schema.Queries;
import org.apache.flink.connector.clickhouse.core.server.schema.SharedAnswers;
import org.apache.flink.connector.clickhouse.core.server.transport.Backoff;

/** Opens the tables that turn up within a moment, and creates the missing ones. They share their queries. */
final class Opening implements Runnable {
    private static final long GATHERING_MILLIS = 200;

    private final Queries server;
    private final Map<MirroredTable, BooleanSupplier> creations = new LinkedHashMap<>();
    private final CountDownLatch hurry = new CountDownLatch(1);
    private boolean begun;

    Opening(Queries server) {
        this.server = server;
    }

    /** Returns false if it is too late. */
    synchronized boolean add(MirroredTable table, SourceSchema first, SourcePosition position) {
        if (!begun) {
            creations.put(table, () -> table.createIfMissing(first, position));
        }
        return !begun;
    }

    /** Takes no more tables. */
    synchronized void begin() {
        begun = true;
        hurry.countDown();
    }

    @Override
    public void run() {
        try {
            hurry.await(GATHERING_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw Backoff.cancelled(e);
        }
        begin();
        shareAnswers();
        boolean created = false;
        for (BooleanSupplier creation : creations.values()) {
            created |= creation.getAsBoolean();
        }
        if (created) {
            shareAnswers();
        }
        creations.keySet().forEach(MirroredTable::readAhead);
    }

    private void shareAnswers() {
        SharedAnswers answers =
                new SharedAnswers(server, Collections2.transform(creations.keySet(), table -> table.name));
        creations.keySet().forEach(table -> table.readFrom(answers.of(table.name)));
    }
}
