package io.dateline.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Stands before a REST catalog, and answers some requests with an error. */
final class RefusingFront implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String catalog;
  private volatile String refused = "";
  private volatile int status;

  RefusingFront(String catalog) throws IOException {
    this.catalog = catalog;
    server.createContext("/", this::answer);
    server.start();
  }

  String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** The pattern is matched against a request's method, path and body, with spaces between. */
  void refuse(int code, String pattern) {
    status = code;
    refused = pattern;
  }

  void refuseNothing() {
    refused = "";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      if ((method + " " + exchange.getRequestURI().getPath() + " " + body).matches(refused)) {
        send(
            exchange,
            status,
            "{\"error\":{\"message\":\"No\",\"type\":\"Refused\",\"code\":%d}}"
                .formatted(status)
                .getBytes(UTF_8));
        return;
      }
      HttpURLConnection behind =
          (HttpURLConnection)
              URI.create(catalog + exchange.getRequestURI()).toURL().openConnection();
      behind.setRequestMethod(method);
      behind.setRequestProperty("Content-Type", "application/json");
      if (!body.isEmpty()) {
        behind.setDoOutput(true);
        behind.getOutputStream().write(body.getBytes(UTF_8));
      }
      int code = behind.getResponseCode();
      try (InputStream in = code < 400 ? behind.getInputStream() : behind.getErrorStream()) {
        send(exchange, code, in == null ? new byte[0] : in.readAllBytes());
      }
    }
  }

  private static void send(HttpExchange exchange, int code, byte[] body) throws IOException {
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(code, body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      exchange.getResponseBody().write(body);
    }
  }
}
