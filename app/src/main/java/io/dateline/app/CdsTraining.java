package io.dateline.app;

import static java.util.Objects.requireNonNull;

import io.dateline.app.page.StatusPage;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.JarURLConnection;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Run by the build, so that the JVM can archive an agent's classes ready parsed and verified. An
 * agent runs briefly against a loopback port of this process's own, which never answers.
 */
public final class CdsTraining {
  private static final Duration LENGTH = Duration.ofSeconds(4);
  private static final int MAX_ATTEMPTS = 15;

  /** After those that create the table, add its columns and give it an empty snapshot. */
  private static final String FIRST_COMMIT = "v4.metadata.json";

  /** What the clients load only once a server has answered, and Dateline's own Kafka classes. */
  private static final Pattern ANSWERED =
      Pattern.compile(
          String.join(
              "|",
              "io/dateline/kafka/.*",
              "org/apache/kafka/(clients/(producer|consumer)/[^/]*(/[^/]*)?|common/(record|requests|compress)/.*)",
              "org/apache/kafka/common/message/(ApiVersions|Metadata|Produce|Fetch|ListOffsets|Offset|FindCoord|InitProd|EndTxn|AddPart|JoinGroup|SyncGroup|Heartbeat|Describe(Cluster|Topic|Configs)).*",
              "org/apache/hadoop/hdfs/(DFS(Input|Output|Packet)|DataStreamer|client/impl/(LeaseRenewer|BlockReader(Factory|Remote))|protocol/datatransfer/[A-Z]).*",
              "org/apache/hadoop/hdfs/protocol/proto/(DataTransfer|Hdfs)Protos.*",
              "org/apache/iceberg/(rest/((requests|responses)/)?[^/]*|(MetadataUpdate|UpdateRequirement).*)"));

  private static final String CLASS_SUFFIX = ".class";

  private CdsTraining() {}

  /** {@code args} holds a scratch directory. */
  public static void main(String[] args) throws Exception {
    // The agent's threads would keep a failed training alive for ever.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              thread.getThreadGroup().uncaughtException(thread, failure);
              Runtime.getRuntime().halt(1);
            });
    Path dir = Files.createTempDirectory(Path.of(args[0]), "training-");
    Files.writeString(dir.resolve("app.log"), "{\"ts\":1654617599000}\n");
    try (InputStream config =
            requireNonNull(CdsTraining.class.getResourceAsStream("/cds-training.conf"));
        ServerSocket silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      Files.copy(config, dir.resolve("agent.conf"));
      int metricsPort = freePort();
      String address = "127.0.0.1:" + silent.getLocalPort();
      System.getProperties()
          .putAll(
              Map.of(
                  "training.dir",
                  dir.toString(),
                  "training.address",
                  address,
                  "flume.monitoring.type",
                  "http",
                  "flume.monitoring.host",
                  "127.0.0.1",
                  "flume.monitoring.port",
                  Integer.toString(metricsPort)));
      new Thread(
              () ->
                  Application.commandLine()
                      .execute("agent", "-n", "a", "-f", dir.resolve("agent.conf").toString()))
          .start();
      Thread.sleep(LENGTH.toMillis());
      awaitCommit(dir.resolve("warehouse/ods/logs/metadata"));
      new KafkaProducer<>(
              // Closing waits for a request to time out.
              Map.<String, Object>of("bootstrap.servers", address, "request.timeout.ms", 200),
              new ByteArraySerializer(),
              new ByteArraySerializer())
          .close(Duration.ZERO);
      for (String page : List.of("/metrics", "/prometheus", StatusPage.JSON_PATH)) {
        read(metricsPort, page);
      }
      loadAnswered();
      // The first answer initialises it, and links a lambda for each of Kafka's errors.
      Class.forName(Errors.class.getName());

      Runtime.getRuntime().halt(0);
    }
  }

  /** If none comes, the archive only lacks some classes. */
  private static void awaitCommit(Path metadata) throws InterruptedException {
    for (int second = 0;
        second < MAX_ATTEMPTS && !Files.exists(metadata.resolve(FIRST_COMMIT));
        second++) {
      Thread.sleep(1000);
    }
  }

  /** On a busy machine the agent may not be listening yet. */
  private static void read(int port, String page) throws IOException, InterruptedException {
    var url = URI.create("http://127.0.0.1:" + port + page).toURL();
    for (int attempt = 1; ; attempt++) {
      try {
        url.openConnection(Proxy.NO_PROXY).getInputStream().close();
        return;
      } catch (ConnectException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
        Thread.sleep(LENGTH.toMillis());
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static void loadAnswered() throws IOException, ClassNotFoundException {
    ClassLoader loader = CdsTraining.class.getClassLoader();
    for (URL manifest : Collections.list(loader.getResources(JarFile.MANIFEST_NAME))) {
      if (manifest.openConnection() instanceof JarURLConnection jar) {
        for (JarEntry entry : Collections.list(jar.getJarFile().entries())) {
          String name = entry.getName();
          if (name.endsWith(CLASS_SUFFIX) && ANSWERED.matcher(name).matches()) {
            Class.forName(name.replace(CLASS_SUFFIX, "").replace('/', '.'), false, loader);
          }
        }
      }
    }
  }
}
