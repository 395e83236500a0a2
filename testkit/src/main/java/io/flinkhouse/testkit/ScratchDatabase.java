package io.flinkhouse.testkit;

import java.util.UUID;

/** A new database that touches nothing else on its server. Closing drops it. */
public final class ScratchDatabase implements AutoCloseable {
    private final String name =
            "temp_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    private final ClickHouseServer server;

    public ScratchDatabase(ClickHouseServer server) {
        this.server = server;
        server.execute("CREATE DATABASE " + name);
    }

    public String name() {
        return name;
    }

    ClickHouseServer server() {
        return server;
    }

    /** Returns the server with this as its current database. */
    public ClickHouseServer inside() {
        return server.inDatabase(name);
    }

    @Override
    public void close() {
        boolean gone = server instanceof EmbeddedClickHouse && !((EmbeddedClickHouse) server).isRunning();
        if (!gone) {
            server.execute("DROP DATABASE IF EXISTS " + name + " SYNC");
        }
    }
}
