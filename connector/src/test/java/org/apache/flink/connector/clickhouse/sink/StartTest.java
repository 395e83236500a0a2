package org.apache.flink.connector.clickhouse.sink;

import static org.apache.flink.connector.clickhouse.testing.Flink.failureAtStart;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.data.ClickHouseFormat;
import io.flinkhouse.testkit.Loopback;
import io.flinkhouse.testkit.TestDatabase;
import io.flinkhouse.testkit.proxy.FaultProxy;
import org.apache.flink.connector.clickhouse.testing.Event;
import org.apache.flink.connector.clickhouse.testing.Feed;
import org.apache.flink.connector.clickhouse.testing.Flink;
import org.apache.flink.connector.clickhouse.testing.Sinks;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A mistake in the set-up fails the job at once and says which, even where the job would restart for ever. */
class StartTest {
    @RegisterExtension
    static final TestDatabase db = new TestDatabase();

    private static RecordSinkBuilder<Event> sink() {
        return Sinks.to(db, db.createTable(Event.TABLE), ClickHouseSink.builder(Event.class));
    }

    @Test
    void wrongUrl() {
        String url = "http://127.0.0.1:" + Loopback.freePort();
        assertThat(failureAtStart(sink().setUrl(url))).contains("Cannot reach ClickHouse at the URL " + url);
    }

    @Test
    void wrongPassword() {
        assertThat(failureAtStart(sink().setPassword("not-the-password")))
                .contains("the password is wrong")
                .doesNotContain("not-the-password");
    }

    @Test
    void wrongDatabase() {
        assertThat(failureAtStart(sink().setDatabase("nowhere"))).contains("The database nowhere does not exist");
    }

    @Test
    void wrongTable() {
        assertThat(failureAtStart(sink().setTable("nothing")))
                .contains("The table " + db.name() + ".nothing does not exist");
    }

    @Test
    void everyMismatchAtOnce() {
        String table = db.createTable("(id Array(UInt8), name String) ENGINE = Memory");
        assertThat(failureAtStart(sink().setTable(table))).contains("Array(UInt8)", "amount");
    }

    @Test
    void buildingTheGraphCallsNoServer() throws Exception {
        try (FaultProxy proxy = FaultProxy.start(db)) {
            StreamExecutionEnvironment env = Flink.env();
            new Feed<>(Event.TYPE)
                    .streamIn(env)
                    .sinkTo(sink().setUrl(proxy.url()).build());
            assertThat(env.getStreamGraph().getJobGraph().getNumberOfVertices()).isEqualTo(1);
            assertThat(proxy.requests()).isEmpty();
        }
    }

    @Test
    void theBuilderNamesWhatIsWrong() {
        assertThatThrownBy(
                        () -> ClickHouseSink.builder(Event.class).setTable("t").build())
                .hasMessageContaining("URL is not set");
        assertThatThrownBy(() ->
                        ClickHouseSink.builder(Event.class).setUrl(db.url()).build())
                .hasMessageContaining("table is not set");
        assertThatThrownBy(() -> sink().setMaxBatchSize(0).build()).hasMessageContaining("max-rows must be above zero");
        assertThatThrownBy(() -> sink().setServerSetting("insert_deduplication_token", "x")
                        .build())
                .hasMessageContaining("keep only the first");
        assertThatThrownBy(() -> Sinks.to(db, "t", ClickHouseSink.textBuilder(ClickHouseFormat.CSV))
                        .setServerSetting("input_format_csv_skip_first_lines", "1")
                        .build())
                .hasMessageContaining("input_format_csv_skip_first_lines");
    }
}
