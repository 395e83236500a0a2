package org.apache.flink.connector.clickhouse.core.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.connector.clickhouse.core.error.ConnectorException;
import org.apache.flink.connector.clickhouse.core.type.SqlText;

/** Finds the tables that materialized views fill. */
public final class Views {
    private static final String NAME = "(" + SqlText.QUOTED_NAME + "|\\w+)";
    private static final Pattern TARGET =
            Pattern.compile("^CREATE MATERIALIZED VIEW " + NAME + "\\." + NAME + " TO " + NAME + "\\." + NAME);

    private Views() {}

    /** The target of each view that reads from {@code table}. */
    public static List<TableName> targetsOf(Queries server, TableName table) {
        String tables = server.systemTable("tables");
        List<TableName> targets = new ArrayList<>();
        for (List<String> dependent : server.query("SELECT d, t FROM " + tables
                + " ARRAY JOIN dependencies_database AS d, dependencies_table AS t WHERE " + table.filter("name"))) {
            TableName view = new TableName(dependent.get(0), dependent.get(1));
            List<List<String>> found = server.query(
                    "SELECT create_table_query, toString(uuid) FROM " + tables + " WHERE " + view.filter("name"));
            if (found.isEmpty()) {
                throw new ConnectorException("The sink has to check the materialized view " + view
                        + ", which this user cannot see. Run: GRANT SHOW TABLES, SHOW COLUMNS ON "
                        + Sql.identifier(view.database()) + ".* TO the user");
            }
            targets.add(targetOf(view, found.get(0).get(0), found.get(0).get(1)));
        }
        return targets;
    }

    /** The table that a view fills: the one that it names, or else its inner one. */
    public static TableName targetOf(TableName view, String createQuery, String uuid) {
        Matcher target = TARGET.matcher(createQuery);
        if (target.find()) {
            return new TableName(SqlText.unquote(target.group(3)), SqlText.unquote(target.group(4)));
        }
        boolean hasUuid = !uuid.equals(new UUID(0, 0).toString());
        return new TableName(view.database(), hasUuid ? ".inner_id." + uuid : ".inner." + view.table());
    }
}
