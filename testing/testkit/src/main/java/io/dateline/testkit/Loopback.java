package io.dateline.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The only address that anything in the test kit listens on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private static final Queue<Socket> RESERVATIONS = new ConcurrentLinkedQueue<>();

  private Loopback() {}

  /**
   * A port that refuses connections until a server listens on it. A socket that never listens holds
   * it until this JVM ends, so Linux gives it to nobody who asks for any port, in whatever process.
   * A server that names it gets it, since Java's set {@code SO_REUSEADDR} too.
   */
  public static int freePort() throws IOException {
    Socket reservation = new Socket();
    reservation.setReuseAddress(true);
    reservation.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    RESERVATIONS.add(reservation);
    return reservation.getLocalPort();
  }

  /** A {@link #freePort} with its host. */
  public static String freeAddress() throws IOException {
    return address(freePort());
  }

  static String address(int port) {
    return HOST + ":" + port;
  }
}
