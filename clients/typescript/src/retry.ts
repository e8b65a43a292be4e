// When to send again. Every call is free of side effects, so that is always safe.

import { setTimeout } from "node:timers/promises";

import type { LexentError } from "./errors.js";

export const PASSING = ["RESOURCE_EXHAUSTED", "UNAVAILABLE"];

/** A proxy that breaks a stream may give any of these. */
export const BROKEN = [...PASSING, "CANCELLED", "INTERNAL", "UNKNOWN"];

/** The tries of one call. */
export class Attempts {
  failures = 0;

  constructor(
    private readonly codes: string[],
    private readonly retries: number,
    private readonly signal?: AbortSignal,
    readonly deadline = Infinity,
  ) {}

  /** Waits before the next try, or throws the error if there is to be none. */
  async pause(error: LexentError): Promise<void> {
    this.signal?.throwIfAborted();
    const delay = Math.min(100 * 2 ** this.failures, 2000) * (0.75 + Math.random() / 2);
    const isLast = ++this.failures > this.retries || Date.now() + delay > this.deadline;
    if (isLast || !this.codes.includes(error.code)) throw error;
    await setTimeout(delay, undefined, { signal: this.signal });
  }
}
