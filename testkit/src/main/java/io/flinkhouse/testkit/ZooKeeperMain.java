package io.flinkhouse.testkit;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.zookeeper.server.ZooKeeperServerMain;

/** The child process: runs ZooKeeper until the parent's end of the pipe closes. */
final class ZooKeeperMain {
    private ZooKeeperMain() {}

    public static void main(String[] args) throws IOException {
        new Thread(() -> ZooKeeperServerMain.main(args), "zookeeper").start();
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }
}
