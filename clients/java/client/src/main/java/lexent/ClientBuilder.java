package lexent;

import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/** Says where a server is, and how to reach it. The defaults suit {@code lexent serve}. */
public final class ClientBuilder {
  private String address = System.getenv("LEXENT_SERVER");
  private String key = System.getenv("LEXENT_KEY");
  private Path ca;
  private Path certificate;
  private Path privateKey;
  private Duration timeout;
  private int retries = 5;

  ClientBuilder() {}

  /** HOST:PORT, or https://HOST:PORT for TLS. By default $LEXENT_SERVER, or 127.0.0.1:50051. */
  public ClientBuilder address(String address) {
    this.address = address;
    return this;
  }

  /** An API key. By default $LEXENT_KEY. */
  public ClientBuilder key(String key) {
    this.key = key;
    return this;
  }

  /** A PEM file of the authority to trust. It turns TLS on. */
  public ClientBuilder ca(Path ca) {
    this.ca = ca;
    return this;
  }

  /** PEM files that identify this client, with the key in PKCS #8. They turn TLS on. */
  public ClientBuilder certificate(Path certificate, Path privateKey) {
    this.certificate = Objects.requireNonNull(certificate);
    this.privateKey = Objects.requireNonNull(privateKey);
    return this;
  }

  /** How long a single call may take, with its retries. */
  public ClientBuilder timeout(Duration timeout) {
    this.timeout = timeout;
    return this;
  }

  /** How often to try again while the server is overloaded or away. By default 5. */
  public ClientBuilder retries(int retries) {
    this.retries = retries;
    return this;
  }

  /** Makes the client. Nothing connects until its first call. */
  public LexentClient build() {
    String server = address == null || address.isEmpty() ? "127.0.0.1:50051" : address;
    boolean isSecure = server.startsWith("https://") || ca != null || certificate != null;
    var credentials = isSecure ? tls() : InsecureChannelCredentials.create();
    var transport =
        Grpc.newChannelBuilder(server.replaceAll("^https?://|/$", ""), credentials).build();
    var headers = new Metadata();
    if (key != null && !key.isEmpty()) {
      headers.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + key);
    }
    var channel =
        ClientInterceptors.intercept(transport, MetadataUtils.newAttachHeadersInterceptor(headers));
    return new LexentClient(new Connection(server, transport, channel, retries, timeout));
  }

  private ChannelCredentials tls() {
    var tls = TlsChannelCredentials.newBuilder();
    try {
      if (ca != null) {
        tls.trustManager(ca.toFile());
      }
      if (certificate != null) {
        tls.keyManager(certificate.toFile(), privateKey.toFile());
      }
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
    return tls.build();
  }
}
