package io.flinkhouse.examples.jobs;

import java.time.Instant;
import org.apache.flink.connector.clickhouse.annotation.ClickHouseField;
import org.apache.flink.connector.clickhouse.sink.ClickHouseSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Writes plain objects. Fields find their columns by name, so there is no mapper. */
public final class PojoJob {
    private PojoJob() {}

    public static class PageView {
        public long userId;
        public String url;
        public String[] tags;

        @ClickHouseField(name = "viewed_at")
        public Instant time;
    }

    public static void main(String[] args) throws Exception {
        // No field matches the column "day", so the server fills it in.
        Setup.sql("CREATE TABLE IF NOT EXISTS example_page_views (user_id UInt64, url LowCardinality(String),"
                + " tags Array(String), viewed_at DateTime64(3, 'UTC'), day Date DEFAULT toDate(viewed_at))"
                + " ENGINE = MergeTree ORDER BY (url, viewed_at)");

        StreamExecutionEnvironment env = Setup.environment();
        env.fromSequence(0, 9_999)
                .map(PojoJob::madeUpView)
                .sinkTo(ClickHouseSink.builder(PageView.class)
                        .setUrl(Setup.URL)
                        .setUsername(Setup.USER)
                        .setPassword(Setup.PASSWORD)
                        .setDatabase(Setup.DATABASE)
                        .setTable("example_page_views")
                        .build());
        env.execute("Page views");

        Setup.sql(
                "SELECT count() AS views, uniqExact(user_id) AS users, max(day) AS last_day FROM example_page_views FORMAT TSKV");
    }

    private static PageView madeUpView(long n) {
        PageView view = new PageView();
        view.userId = n % 100;
        view.url = "/products/" + n % 7;
        view.tags = new String[] {n % 2 == 0 ? "mobile" : "desktop"};
        view.time = Instant.parse("2025-01-01T00:00:00Z").plusSeconds(60 * n);
        return view;
    }
}
