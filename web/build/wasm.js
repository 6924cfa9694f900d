// Compiles the binding to WebAssembly, and writes it with its glue to `generated/`.

import { execFileSync } from "node:child_process";
import fs from "node:fs";

const TARGET = "wasm32-unknown-unknown";
// Every browser since 2023 has the vector instructions. The stack is as large as a thread's.
const RUST_FLAGS = "-C target-feature=+simd128 -C link-arg=-zstack-size=2097152";

/**
 * @param {string} profile The Cargo profile.
 * @returns {Buffer} The module.
 */
export function buildWasm(profile) {
  const folder = `${process.env.CARGO_TARGET_DIR ?? "../target"}/wasm`;
  const env = {
    ...process.env,
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: RUST_FLAGS,
    CARGO_PROFILE_DEV_DEBUG: "false",
    CARGO_PROFILE_RELEASE_LTO: "true",
  };
  /** @param {string} verb @param {string[]} words */
  const cargo = (verb, ...words) =>
    execFileSync("cargo", [verb, "--locked", "--target-dir", folder, ...words], {
      env,
      stdio: "inherit",
    });

  cargo("build", "--package", "chesskit-web", "--target", TARGET, "--profile", profile);
  const compiled = `${folder}/${TARGET}/${profile === "dev" ? "debug" : profile}/chesskit_web.wasm`;
  cargo(
    "run",
    "--package",
    "chesskit-bindgen",
    "--example",
    "bindgen",
    "--",
    compiled,
    "generated",
  );
  return fs.readFileSync("generated/native_bg.wasm");
}
