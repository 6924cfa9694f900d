// Starting the WebAssembly module, and turning its failures into errors.

import { __wbg_reset_state, initSync } from "#native";
import { wasm } from "#wasm";
import { ChesskitError, type ErrorKind } from "./error.js";

let hasStarted = false;

/** How often the module has started afresh. What it had in memory before is gone. */
export let restarts = 0;

/** Runs code that calls WebAssembly. The first call compiles the module, so an import costs little. */
export function callNative<T>(work: () => T): T {
  if (!hasStarted) {
    initSync({ module: wasm() });
    hasStarted = true;
  }
  try {
    return work();
  } catch (thrown) {
    if (typeof thrown === "string") {
      const failure: { kind: ErrorKind; message: string; span?: [number, number] } =
        JSON.parse(thrown);
      throw Object.assign(new ChesskitError(failure.kind, failure.message), { span: failure.span });
    }
    if (thrown instanceof WebAssembly.RuntimeError || thrown instanceof RangeError) {
      // After a trap, the module's memory is in an unknown state, so a new instance takes over.
      __wbg_reset_state();
      restarts++;
      throw new ChesskitError("internal", "chesskit has run out of memory, or has a bug", {
        cause: thrown,
      });
    }
    throw thrown;
  }
}

/** WebAssembly would read anything else than a string as a pointer. */
export function checkString(name: string, value: unknown): string {
  if (typeof value !== "string") {
    throw new ChesskitError("argument", `${name} has to be a string`);
  }
  return value;
}

export function checkOptions<T>(options: T): T {
  // A Map or a promise is an object too, and would look as if it had no options.
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw new ChesskitError("argument", "the options have to be a plain object");
  }
  return options;
}

export function optionsAsJson(options: object): string {
  for (const [name, value] of Object.entries(checkOptions(options))) {
    // JSON would turn a function, `NaN` or `Infinity` into nothing, and so into the default.
    const isPlain = (item: unknown) =>
      item == null || ["string", "boolean"].includes(typeof item) || Number.isFinite(item);
    if (![value].flat().every(isPlain)) {
      throw new ChesskitError(
        "argument",
        `${name}: an option has to be a string, a finite number, a boolean or an array of strings`,
      );
    }
  }
  return JSON.stringify(options);
}
