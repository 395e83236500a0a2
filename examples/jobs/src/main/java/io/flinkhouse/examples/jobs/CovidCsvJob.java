package io.flinkhouse.examples.jobs;

import com.clickhouse.data.ClickHouseFormat;
import java.time.LocalDate;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.clickhouse.convertor.ClickHouseConvertor;
import org.apache.flink.connector.clickhouse.sink.ClickHouseAsyncSink;
import org.apache.flink.connector.clickhouse.sink.ClickHouseClientConfig;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Loads the epidemiology table of Google's COVID-19 Open Data through the interface of ClickHouse's own Flink manual.
 * The argument is a CSV file, which may be gzipped; without one the job makes up 10,000 rows.
 */
public final class CovidCsvJob {
    private static final int MAX_BATCH_SIZE = 100_000;
    private static final int MAX_IN_FLIGHT_REQUESTS = 2;
    private static final int MAX_BUFFERED_REQUESTS = 200_000;
    private static final long MAX_BATCH_SIZE_IN_BYTES = 16 << 20;
    private static final long MAX_TIME_IN_BUFFER_MS = 1_000;
    private static final long MAX_RECORD_SIZE_IN_BYTES = 1 << 20;

    private CovidCsvJob() {}

    public static void main(String[] args) throws Exception {
        Setup.sql("CREATE TABLE IF NOT EXISTS example_covid (date Date, location_key LowCardinality(String),"
                + " new_confirmed Nullable(Int32), new_deceased Nullable(Int32),"
                + " new_recovered Nullable(Int32), new_tested Nullable(Int32),"
                + " cumulative_confirmed Nullable(Int64), cumulative_deceased Nullable(Int64),"
                + " cumulative_recovered Nullable(Int64), cumulative_tested Nullable(Int64))"
                + " ENGINE = MergeTree ORDER BY (location_key, date)");

        ClickHouseAsyncSink<String> sink = new ClickHouseAsyncSink<>(
                new ClickHouseConvertor<>(String.class),
                MAX_BATCH_SIZE,
                MAX_IN_FLIGHT_REQUESTS,
                MAX_BUFFERED_REQUESTS,
                MAX_BATCH_SIZE_IN_BYTES,
                MAX_TIME_IN_BUFFER_MS,
                MAX_RECORD_SIZE_IN_BYTES,
                new ClickHouseClientConfig(Setup.URL, Setup.USER, Setup.PASSWORD, Setup.DATABASE, "example_covid"));
        sink.setClickHouseFormat(ClickHouseFormat.CSV);

        StreamExecutionEnvironment env = Setup.environment();
        DataStream<String> lines = args.length > 0
                ? linesOf(args[0], env)
                : env.fromSequence(0, 9_999).map(CovidCsvJob::madeUpLine);
        lines.sinkTo(sink);
        env.execute("COVID CSV");

        Setup.sql("SELECT count() AS rows, uniqExact(location_key) AS locations, sum(new_confirmed) AS confirmed,"
                + " countIf(new_tested IS NULL) AS without_tests FROM example_covid FORMAT TSKV");
    }

    private static DataStream<String> linesOf(String file, StreamExecutionEnvironment env) {
        FileSource<String> source = FileSource.forRecordStreamFormat(new TextLineInputFormat(), new Path(file))
                .build();
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), "CSV file");
    }

    private static String madeUpLine(long n) {
        LocalDate date = LocalDate.of(2020, 3, 1).plusDays(n / 20);
        String tested = n % 5 == 0 ? "" : "100";
        return date + ",L" + n % 20 + "," + n % 10 + ",0,," + tested + "," + n + ",0,,";
    }
}
