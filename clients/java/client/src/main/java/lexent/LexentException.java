package lexent;

import io.grpc.Metadata;
import io.grpc.Status;

/** A failed call, or a failed item of a bulk call. Its message names the cause and the remedy. */
public final class LexentException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Metadata.Key<byte[]> DETAILS =
      Metadata.Key.of("grpc-status-details-bin", Metadata.BINARY_BYTE_MARSHALLER);

  private final Status.Code code;

  LexentException(Status.Code code, String message, Throwable cause) {
    super(code + ": " + message, cause);
    this.code = code;
  }

  /** Says where the server should have been, if it was not the one that refused. */
  static LexentException of(Throwable failure, String address) {
    Status status = Status.fromThrowable(failure);
    Metadata trailers = Status.trailersFromThrowable(failure);
    String message = status.getDescription();
    if (status.getCode() == Status.Code.UNAVAILABLE
        && (trailers == null || !trailers.containsKey(DETAILS))) {
      message =
          "cannot reach lexent at %s; start it with `lexent serve` (%s)"
              .formatted(address, message);
    }
    return new LexentException(status.getCode(), message, status.getCause());
  }

  static LexentException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new LexentException(Status.Code.CANCELLED, "the thread was interrupted", cause);
  }

  /** What kind of failure it is. */
  public Status.Code code() {
    return code;
  }
}
