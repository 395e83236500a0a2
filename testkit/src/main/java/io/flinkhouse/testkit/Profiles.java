package io.flinkhouse.testkit;

import java.util.Map;

/** Users who differ only in their settings profile, which has their name. */
public final class Profiles {
    private Profiles() {}

    /** Returns what {@link EmbeddedClickHouse.Builder#usersXml} takes, given the elements of each profile. */
    public static String xml(Map<String, String> profiles) {
        StringBuilder settings = new StringBuilder();
        StringBuilder users = new StringBuilder();
        profiles.forEach((name, elements) -> {
            settings.append(String.format("<%1$s>%2$s</%1$s>", name, elements));
            users.append(String.format(
                    "<%1$s><password from_env=\"FLINKHOUSE_PASSWORD\"/><profile>%1$s</profile>"
                            + "<networks><ip>127.0.0.1</ip></networks></%1$s>",
                    name));
        });
        return "<profiles>" + settings + "</profiles><users>" + users + "</users>";
    }

    /** Returns the server as one of those users sees it. */
    public static ClickHouseServer logIn(ClickHouseServer server, String name) {
        return ClickHouseServer.at(server.url(), name, server.password());
    }
}
