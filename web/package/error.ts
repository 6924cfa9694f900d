import type { Message } from "./types.js";

/**
 * `argument` is a bad option, query, FEN or move. `input` is data that cannot be read, and
 * `too-large` data beyond `maxBytes`. `left-out` means that some records could not be used.
 * `internal` is a lack of memory, or a bug.
 */
export type ErrorKind = "argument" | "input" | "too-large" | "left-out" | "internal";

/** What every function throws for bad input. The module stays usable. */
export class ChesskitError extends Error {
  override name = "ChesskitError";
  readonly kind: ErrorKind;
  /** For a query, the indexes at which its faulty part starts and ends. */
  span: [number, number] | undefined;
  /** The first 100 messages of the call, which say why records could not be used. */
  messages: Message[] = [];

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}
