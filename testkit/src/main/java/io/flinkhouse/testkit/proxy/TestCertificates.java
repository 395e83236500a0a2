package io.flinkhouse.testkit.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkhouse.testkit.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A throw-away CA with one server and one client certificate, made by the keytool of JDK 17 or later. */
public final class TestCertificates implements AutoCloseable {
    private final Path directory = Directories.createTemporary("flinkhouse-tls-");
    private final String storePassword = UUID.randomUUID().toString();

    private TestCertificates() {}

    /** Makes certificates whose server is known by the given host name or IPv4 address, and by no other. */
    public static TestCertificates create(String hostName) {
        TestCertificates certificates = new TestCertificates();
        try {
            certificates.generate(hostName);
            return certificates;
        } catch (IOException | GeneralSecurityException e) {
            certificates.close();
            throw new IllegalStateException("Cannot make test certificates: " + e.getMessage(), e);
        }
    }

    /** Returns the CA's certificate as PEM. */
    public Path caFile() {
        return directory.resolve("ca.pem");
    }

    /** Returns the client's certificate as PEM. */
    public Path clientCertificateFile() {
        return directory.resolve("client.pem");
    }

    /** Returns the client's RSA key as unencrypted PKCS #8 PEM. */
    public Path clientKeyFile() {
        return directory.resolve("client-key.pem");
    }

    @Override
    public void close() {
        Directories.delete(directory);
    }

    /** Returns a context that presents the server's certificate and trusts the CA. */
    SSLContext serverContext() {
        try {
            KeyStore keys = loadKeys();
            KeyStore trusted = KeyStore.getInstance("PKCS12");
            trusted.load(null, null);
            trusted.setCertificateEntry("ca", keys.getCertificate("ca"));
            keys.deleteEntry("ca");
            keys.deleteEntry("client");
            KeyManagerFactory identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            identity.init(keys, storePassword.toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot load the test certificates.", e);
        }
    }

    private void generate(String hostName) throws IOException, GeneralSecurityException {
        String alternativeName = (hostName.matches("[0-9.]+") ? "ip:" : "dns:") + hostName;
        generateKey("ca", "Test CA " + UUID.randomUUID(), "-ext", "bc:c");
        generateKey("server", hostName, "-signer", "ca", "-ext", "san=" + alternativeName);
        generateKey("client", "client", "-signer", "ca", "-ext", "eku=clientAuth");

        char[] password = storePassword.toCharArray();
        KeyStore keys = loadKeys();
        writePem(caFile(), "CERTIFICATE", keys.getCertificate("ca").getEncoded());
        writePem(
                clientCertificateFile(),
                "CERTIFICATE",
                keys.getCertificate("client").getEncoded());
        writePem(clientKeyFile(), "PRIVATE KEY", keys.getKey("client", password).getEncoded());
    }

    private void generateKey(String alias, String commonName, String... options) throws IOException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-genkeypair", "-alias", alias));
        command.addAll(List.of("-dname", "CN=" + commonName, "-keyalg", "RSA", "-keysize", "2048", "-validity", "2"));
        command.addAll(List.of("-keystore", keyStoreFile().toString(), "-storepass", storePassword));
        command.addAll(List.of(options));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(output);
        }
    }

    private Path keyStoreFile() {
        return directory.resolve("keys.p12");
    }

    private KeyStore loadKeys() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(keyStoreFile().toFile(), storePassword.toCharArray());
    }

    private static void writePem(Path file, String label, byte[] der) throws IOException {
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        Files.writeString(file, "-----BEGIN " + label + "-----\n" + base64 + "\n-----END " + label + "-----\n");
    }
}
