package org.apache.flink.connector.clickhouse.testing;

import io.flinkhouse.testkit.TestDatabase;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.CollectionUtil;

/** Reads what Flink SQL answers. */
public final class Results {
    private Results() {}

    public static List<Row> rows(TableEnvironment sql, String statement) throws Exception {
        try (CloseableIterator<Row> rows = sql.executeSql(statement).collect()) {
            return CollectionUtil.iteratorToList(rows);
        }
    }

    /** Each row as its fields with commas between. */
    public static List<String> lines(TableEnvironment sql, String statement) throws Exception {
        return rows(sql, statement).stream()
                .map(row -> row.toString().replaceAll("(?s)^\\+I\\[(.*)]$", "$1"))
                .toList();
    }

    /** Makes the test's database the current one, in a catalog named ch. Each of {@code more} is one option. */
    public static <E extends TableEnvironment> E inCatalog(E sql, TestDatabase db, String... more) {
        sql.executeSql(
                "CREATE CATALOG ch WITH ('type' = 'clickhouse', 'url' = '%s', 'username' = '%s', 'password' = '%s', 'default-database' = '%s'%s)"
                        .formatted(
                                db.url(),
                                db.username(),
                                db.password(),
                                db.name(),
                                Stream.of(more).map(option -> ", " + option).collect(Collectors.joining())));
        sql.useCatalog("ch");
        return sql;
    }
}
