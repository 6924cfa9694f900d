/** The bytes of the WebAssembly module. The build writes this function, and the page has its own. */
export function wasm(): Uint8Array<ArrayBuffer>;
