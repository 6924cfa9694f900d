// Handing a source to WebAssembly, and passing on what is said while it is read.

import { Request } from "#native";
import { ChesskitError } from "./error.js";
import { callNative, checkOptions, checkString, optionsAsJson } from "./native.js";
import type { Message, ReadOptions, Source } from "./types.js";

const KEPT_MESSAGES = 100;
const SHOWN_MESSAGES = 5;

/** Takes progress and messages. An error cannot pass through WebAssembly, so it waits here. */
class Host {
  readonly #options: ReadOptions;
  messages: Message[] = [];
  count = 0;
  thrown: { error: unknown } | undefined;

  constructor(options: ReadOptions) {
    this.#options = options;
  }

  progress(done: number, total: number): boolean {
    this.#guard(() => this.#options.onProgress?.(done, total));
    return !this.thrown;
  }

  message(json: string): void {
    const message: Message = JSON.parse(json);
    if (message.kind !== "summary" && this.count++ < KEPT_MESSAGES) {
      this.messages.push(message);
    }
    this.#guard(() => this.#options.onMessage?.(message));
  }

  #guard(callback: () => void): void {
    try {
      if (!this.thrown) callback();
    } catch (error) {
      this.thrown = { error };
    }
  }

  warn(): void {
    if (this.count === 0 || this.#options.onMessage) return;
    const lines = this.messages
      .slice(0, SHOWN_MESSAGES)
      .map((message) => `chesskit: ${message.text}`);
    if (this.count > SHOWN_MESSAGES) {
      lines.push(
        `chesskit: ${this.count - SHOWN_MESSAGES} more; the option onMessage gets them all`,
      );
    }
    console.warn(lines.join("\n"));
  }
}

function isNamed(input: unknown): input is { name: unknown; data: unknown } {
  return typeof input === "object" && input !== null && "data" in input && "name" in input;
}

/** The string that a source is, with or without a name. Places in such a source are its indexes. */
export function stringOf(source: Source): string | undefined {
  const only: unknown = Array.isArray(source) && source.length === 1 ? source[0] : source;
  const data = isNamed(only) ? only.data : only;
  return typeof data === "string" ? data : undefined;
}

function add(request: Request, input: unknown): void {
  const name = isNamed(input) ? checkString("a name", input.name) : "<text>";
  const data = isNamed(input) ? input.data : input;
  if (typeof data === "string") {
    request.expect(name, data.length);
    if (!data.isWellFormed()) {
      const surrogate = data.search(/\p{Surrogate}/u);
      throw new ChesskitError(
        "input",
        `${name}: the string has half of a character at index ${surrogate}`,
      );
    }
    request.add_text(name, new TextEncoder().encode(data));
  } else if (ArrayBuffer.isView(data)) {
    request.expect(name, data.byteLength);
    request.add_bytes(name, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  } else if (Object.prototype.toString.call(data) === "[object ArrayBuffer]") {
    // `instanceof` would fail for a buffer of another frame, or under a test runner.
    add(request, { name, data: new Uint8Array(data as ArrayBuffer) });
  } else {
    throw new ChesskitError(
      "argument",
      "a source has to be a string or bytes; for a File, await its arrayBuffer()",
    );
  }
}

/** Runs one job of a `Request` on a source, and returns the bytes that it has written. */
export function run(
  source: Source,
  options: ReadOptions,
  job: (request: Request) => Uint8Array,
): Uint8Array {
  const { onProgress, onMessage, ...rest } = checkOptions(options);
  for (const [name, callback] of Object.entries({ onProgress, onMessage })) {
    if (callback != null && typeof callback !== "function") {
      throw new ChesskitError("argument", `${name} has to be a function`);
    }
  }
  const json = optionsAsJson(rest);
  const host = new Host({ onProgress, onMessage });
  let result: Uint8Array;
  try {
    result = callNative(() => {
      const request = new Request(json, host, Date.now());
      let hasTrapped = false;
      try {
        for (const input of Array.isArray(source) ? source : [source]) add(request, input);
        return job(request);
      } catch (error) {
        hasTrapped = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
        throw error;
      } finally {
        // A trap leaves the request borrowed, and the new instance drops it anyway.
        if (!hasTrapped) request.free();
      }
    });
  } catch (error) {
    if (host.thrown) throw host.thrown.error;
    if (error instanceof ChesskitError) {
      const reason = host.messages.find((message) => message.finding);
      error.messages = host.messages;
      if (error.kind === "left-out" && reason) error.message += `: ${reason.text}`;
    }
    throw error;
  }
  if (host.thrown) throw host.thrown.error;
  host.warn();
  return result;
}

/** A byte-order mark is part of the text, and stays. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true, fatal: true }).decode(bytes);
}
