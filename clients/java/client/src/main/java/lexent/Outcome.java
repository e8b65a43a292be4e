package lexent;

/**
 * What one request of a bulk call got.
 *
 * @param response null if the request failed
 * @param error null if it did not
 */
public record Outcome<R>(R response, LexentException error) {
  /** The response. It throws the error if there is none. */
  public R orElseThrow() {
    if (error != null) {
      throw error;
    }
    return response;
  }
}
