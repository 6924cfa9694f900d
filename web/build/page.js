// Writes the page to `dist/index.html`, as one file.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** @type {import("esbuild").Plugin} */
const moduleFromPage = {
  name: "module-from-page",
  setup(build) {
    build.onResolve({ filter: /^\.\/wasm\.js$/ }, () => ({
      path: path.resolve("page/worker/wasm.ts"),
    }));
  },
};

/**
 * @param {string} entry
 * @param {"esm" | "iife"} format A page that is opened from disk cannot start a worker from a module.
 */
async function bundle(entry, format) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    format,
    bundle: true,
    minify: true,
    write: false,
    target: ["chrome111", "firefox121", "safari16.4"],
    loader: { ".pgn": "text" },
    plugins: [moduleFromPage],
  });
  return outputFiles[0].text.trim();
}

/** @param {string} text */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** @param {Buffer} wasm */
export async function buildPage(wasm) {
  const script = await bundle("page/main.ts", "esm");
  const style = await bundle("page/page.css", "esm");
  /** @type {Record<string, string>} */
  const parts = {
    script,
    style,
    worker: await bundle("page/worker/main.ts", "iife"),
    wasm: gzipSync(wasm, { level: 9 }).toString("base64"),
    pieces: fs.readFileSync("../src/write/html/assets/pieces.svg", "utf8"),
    // Nothing may be fetched or sent, and only this script may run.
    policy: [
      "default-src 'none'",
      `script-src ${hash(script)} 'wasm-unsafe-eval'`,
      `style-src ${hash(style)}`,
      "worker-src blob:",
      "img-src data:",
      "base-uri 'none'",
      "form-action 'none'",
    ].join("; "),
  };
  const template = fs.readFileSync("page/index.html", "utf8");
  fs.mkdirSync("dist", { recursive: true });
  fs.writeFileSync(
    "dist/index.html",
    template.replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]),
  );
}
