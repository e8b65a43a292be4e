/** The client of lexent, for Node.js. Offsets count UTF-16 units, as JavaScript's strings do. */

export { Client, type Options, type Requests, type Target } from "./client.js";
export type { CallOptions, ClientOptions } from "./connection.js";
export { apply } from "./edits.js";
export { LexentError } from "./errors.js";
export * from "./generated/lexent/v1/lexent_pb.js";
