package io.flinkhouse.testkit;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A database of its own for a test class, dropped after the last test. Statements run with it as the current database.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final TestDatabase db = new TestDatabase();
 *
 * String table = db.createTable("(id UInt64) ENGINE = MergeTree ORDER BY id");
 * }</pre>
 */
public final class TestDatabase implements ClickHouseServer, BeforeAllCallback, AfterAllCallback {
    private final AtomicInteger tables = new AtomicInteger();
    private final Supplier<? extends ClickHouseServer> serverSupplier;
    private @Nullable ScratchDatabase database;
    // JUnit calls the extension again around each @Nested class.
    private int openClasses;

    /** Uses {@link ClickHouseServer#shared()}. */
    public TestDatabase() {
        this(ClickHouseServer::shared);
    }

    /**
     * Uses the given server, which is asked for on first use, so a {@code @BeforeAll} method may start it. The server
     * is not closed here; an embedded one ends with the JVM at the latest.
     */
    public TestDatabase(Supplier<? extends ClickHouseServer> serverSupplier) {
        this.serverSupplier = serverSupplier;
    }

    public String name() {
        return database().name();
    }

    /** Returns the server, on which the database exists from now on. */
    public ClickHouseServer server() {
        return database().server();
    }

    private synchronized ScratchDatabase database() {
        if (database == null) {
            database = new ScratchDatabase(serverSupplier.get());
        }
        return database;
    }

    /** Creates a table from what follows its name in {@code CREATE TABLE}, and returns its fresh, unqualified name. */
    public String createTable(String columnsAndEngine) {
        String table = "t" + tables.incrementAndGet();
        execute("CREATE TABLE " + table + " " + columnsAndEngine);
        return table;
    }

    @Override
    public String url() {
        return server().url();
    }

    @Override
    public String username() {
        return server().username();
    }

    @Override
    public String password() {
        return server().password();
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of("database", name());
    }

    @Override
    public synchronized void beforeAll(ExtensionContext context) {
        openClasses++;
    }

    @Override
    public synchronized void afterAll(ExtensionContext context) {
        if (--openClasses == 0 && database != null) {
            ScratchDatabase used = database;
            database = null;
            used.close();
        }
    }
}
