// Starting the WebAssembly module, and turning its failures into errors.

import { __wbg_reset_state, initSync } from "#native";
import { wasm } from "#wasm";
import { ChesskitError, type ErrorKind } from "./error.js";

let hasStarted = false;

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
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new ChesskitError("argument", "the options have to be an object");
  }
  return options;
}

/** JSON would turn a function, `NaN` or `Infinity` into nothing, and so into the option's default. */
export function optionsAsJson(options: object): string {
  return JSON.stringify(checkOptions(options), (name, value) => {
    const isLost =
      typeof value === "number"
        ? !Number.isFinite(value)
        : ["function", "symbol", "bigint"].includes(typeof value);
    if (isLost) {
      throw new ChesskitError(
        "argument",
        `${name}: a ${typeof value} like this is no value for an option`,
      );
    }
    return value;
  });
}
