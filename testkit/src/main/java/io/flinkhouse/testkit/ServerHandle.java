package io.flinkhouse.testkit;

import java.util.Map;

/** The address of, and a login for, a server whose life is managed elsewhere. */
final class ServerHandle implements ClickHouseServer {
    private final String url;
    private final String username;
    private final String password;
    private final Map<String, String> parameters;

    ServerHandle(String url, String username, String password, Map<String, String> parameters) {
        this.url = url.replaceAll("/+$", "");
        this.username = username;
        this.password = password;
        this.parameters = Map.copyOf(parameters);
    }

    @Override
    public String url() {
        return url;
    }

    @Override
    public String username() {
        return username;
    }

    @Override
    public String password() {
        return password;
    }

    @Override
    public Map<String, String> parameters() {
        return parameters;
    }
}
