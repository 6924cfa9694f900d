// This takes the place of the package's `wasm.js`. The page holds the module once, compressed, and
// sends it to each worker.

let received = new Uint8Array();

export function receive(bytes: Uint8Array<ArrayBuffer>): void {
  received = bytes;
}

export function wasm(): Uint8Array<ArrayBuffer> {
  return received;
}
