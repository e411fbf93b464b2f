package io.dateline.chaos.rig;

import io.dateline.testkit.Loopback;
import io.dateline.testkit.S3Proxy;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** An S3 server in its own process, with one bucket. It keeps its objects in memory. */
public record Bucket(Node server, S3Client client) implements Closeable {
  static final String NAME = "chaos";

  /** Returns once the bucket exists. The agents' settings go into {@code dir}. */
  static Bucket start(Path dir) throws IOException, InterruptedException {
    int port = Loopback.freePort();
    Configuration site = new Configuration(/* loadDefaults= */ false);
    site.set("fs.s3a.endpoint", S3Proxy.endpointAt(port));
    site.set("fs.s3a.endpoint.region", Region.US_EAST_1.id());
    site.set("fs.s3a.path.style.access", "true");
    site.set("fs.s3a.access.key", S3Proxy.ACCESS_KEY);
    site.set("fs.s3a.secret.key", S3Proxy.SECRET_KEY);
    // Short enough for a freeze to outlast it, so that requests end with unknown outcomes.
    site.set("fs.s3a.connection.timeout", "3000");
    try (OutputStream out =
        Files.newOutputStream(Files.createDirectories(dir).resolve("core-site.xml"))) {
      site.writeXml(out);
    }
    Bucket bucket = new Bucket(new Node("s3", () -> S3Proxy.start(dir, port)), clientOf(port));
    Wait.until(
        "S3 to start",
        () -> {
          bucket.server.requireAlive();
          call(bucket.client::listBuckets);
          return true;
        });
    call(() -> bucket.client.createBucket(request -> request.bucket(NAME)));
    return bucket;
  }

  public List<S3Object> list(String prefix) throws IOException {
    return call(
        () ->
            client
                .listObjectsV2Paginator(request -> request.bucket(NAME).prefix(prefix))
                .contents()
                .stream()
                .toList());
  }

  public byte[] read(String key) throws IOException {
    return call(() -> client.getObjectAsBytes(request -> request.bucket(NAME).key(key)))
        .asByteArray();
  }

  public void delete(String key) throws IOException {
    call(() -> client.deleteObject(request -> request.bucket(NAME).key(key)));
  }

  @Override
  public void close() throws IOException {
    try (server) {
      client.close();
    }
  }

  private static <T> T call(Supplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (SdkException e) {
      throw new IOException("Cannot use the bucket: " + e.getMessage(), e);
    }
  }

  private static S3Client clientOf(int port) {
    return S3Client.builder()
        .httpClientBuilder(UrlConnectionHttpClient.builder())
        .endpointOverride(URI.create(S3Proxy.endpointAt(port)))
        .region(Region.US_EAST_1)
        .forcePathStyle(true)
        .credentialsProvider(
            () -> AwsBasicCredentials.create(S3Proxy.ACCESS_KEY, S3Proxy.SECRET_KEY))
        .build();
  }
}
