package io.flinkhouse.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Embedded servers that know each other as the cluster {@link #name()}, so that {@code Distributed} tables work. There
 * is no Keeper: use {@link #executeOnAll} for {@code ON CLUSTER}, and a Distributed table writes to every replica.
 */
public final class EmbeddedCluster implements AutoCloseable {
    private static final String NAME = "test_cluster";

    private final List<EmbeddedClickHouse> servers = new ArrayList<>();
    private final int replicas;

    private EmbeddedCluster(int replicas) {
        this.replicas = replicas;
    }

    /** Starts one server for each of the shards' weights. */
    public static EmbeddedCluster start(int... shardWeights) {
        return builder(shardWeights).start();
    }

    public static Builder builder(int... shardWeights) {
        return new Builder(shardWeights.clone());
    }

    public String name() {
        return NAME;
    }

    /** Returns all servers, shard by shard. */
    public List<EmbeddedClickHouse> servers() {
        return List.copyOf(servers);
    }

    /** Returns the replicas of a shard, counted from 0. */
    public List<EmbeddedClickHouse> shard(int index) {
        return servers().subList(index * replicas, (index + 1) * replicas);
    }

    public void executeOnAll(String sql) {
        servers.forEach(server -> server.execute(sql));
    }

    @Override
    public void close() {
        servers.forEach(EmbeddedClickHouse::close);
    }

    /** The shape of a cluster that is yet to start. */
    public static final class Builder {
        private final int[] shardWeights;
        private int replicas = 1;
        private boolean internalReplication;
        private Consumer<EmbeddedClickHouse.Builder> eachServer = server -> {};

        private Builder(int[] shardWeights) {
            this.shardWeights = shardWeights;
        }

        /** Sets the number of servers in each shard. */
        public Builder replicas(int replicas) {
            this.replicas = replicas;
            return this;
        }

        /** Makes a Distributed table write to one replica of a shard, as if the replicas copied from each other. */
        public Builder internalReplication() {
            internalReplication = true;
            return this;
        }

        /** Adjusts every server, except for its ports and password. */
        public Builder eachServer(Consumer<EmbeddedClickHouse.Builder> eachServer) {
            this.eachServer = eachServer;
            return this;
        }

        public EmbeddedCluster start() {
            if (shardWeights.length == 0 || replicas < 1) {
                throw new IllegalArgumentException("A cluster needs at least one shard and one replica.");
            }
            int[] tcpPorts = IntStream.generate(Loopback::freePort)
                    .limit((long) shardWeights.length * replicas)
                    .toArray();
            String remoteServers = remoteServers(tcpPorts);
            EmbeddedCluster cluster = new EmbeddedCluster(replicas);
            try {
                for (int tcpPort : tcpPorts) {
                    EmbeddedClickHouse.Builder server = EmbeddedClickHouse.builder();
                    eachServer.accept(server);
                    cluster.servers.add(server.configXml(remoteServers)
                            .password(EmbeddedClickHouse.RANDOM_PASSWORD)
                            .tcpPort(tcpPort)
                            .start());
                }
                return cluster;
            } catch (RuntimeException e) {
                cluster.close();
                throw e;
            }
        }

        private String remoteServers(int[] tcpPorts) {
            StringBuilder shards = new StringBuilder();
            for (int shard = 0; shard < shardWeights.length; shard++) {
                shards.append("<shard><weight>").append(shardWeights[shard]).append("</weight>");
                shards.append("<internal_replication>" + internalReplication + "</internal_replication>");
                for (int replica = 0; replica < replicas; replica++) {
                    shards.append(String.format(
                            "<replica><host>%s</host><port>%s</port><user>%s</user><password>%s</password></replica>",
                            Loopback.HOST,
                            tcpPorts[shard * replicas + replica],
                            EmbeddedClickHouse.USERNAME,
                            EmbeddedClickHouse.RANDOM_PASSWORD));
                }
                shards.append("</shard>");
            }
            return "<remote_servers><" + NAME + ">" + shards + "</" + NAME + "></remote_servers>";
        }
    }
}
