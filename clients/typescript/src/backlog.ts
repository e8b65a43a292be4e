/** The most that a bulk call leaves unanswered. The bytes are half of what nginx lets a stream send. */
const WINDOW = { items: 256, bytes: 512 * 1024 };

/** The unanswered requests of a bulk call, which go out again if its stream breaks. */
export class Backlog {
  readonly requests: Buffer[] = [];
  isClosed = false;
  private bytes = 0;

  constructor(private readonly source: AsyncGenerator<Buffer>) {}

  /** Takes as many requests from the source as there is room for, and gives those. */
  async fill(): Promise<Buffer[]> {
    const known = this.requests.length;
    while (!this.isClosed && this.requests.length < WINDOW.items && this.bytes < WINDOW.bytes) {
      const next = await this.source.next();
      if (next.done) {
        this.isClosed = true;
      } else {
        this.requests.push(next.value);
        this.bytes += next.value.length;
      }
    }
    return this.requests.slice(known);
  }

  /** Forgets the oldest request. */
  drop(): void {
    this.bytes -= this.requests.shift()?.length ?? 0;
  }

  /** Lets the source release what it holds. */
  async close(): Promise<void> {
    await this.source.return(undefined);
  }
}
