import { type StatusObject, status } from "@grpc/grpc-js";

/** A failed call, or a failed item of a bulk call. */
export class LexentError extends Error {
  override readonly name = "LexentError";

  constructor(
    /** The name of a gRPC status code, such as "INVALID_ARGUMENT". */
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Says where the server should have been, if it was not the one that refused. */
export function fromStatus(
  { code, details, metadata }: StatusObject,
  address: string,
): LexentError {
  const isAway = code === status.UNAVAILABLE && !metadata.get("grpc-status-details-bin").length;
  const advice = `cannot reach lexent at ${address}; start it with \`lexent serve\` (${details})`;
  return new LexentError(status[code], isAway ? advice : details);
}
