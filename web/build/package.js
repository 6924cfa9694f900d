// Writes the npm package to `pkg/`.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { buildSync } from "esbuild";

/**
 * The module is part of a script, and not a file beside it, since each runtime and each bundler has
 * its own way to load a file. So one `import` works everywhere, with no setting and no `await`.
 *
 * @param {Buffer} wasm
 */
function wasmScript(wasm) {
  return `const BASE64 = "${wasm.toString("base64")}";

export function wasm() {
  const text = atob(BASE64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
`;
}

/** @param {Buffer} wasm */
export function buildPackage(wasm) {
  fs.rmSync("pkg", { recursive: true, force: true });
  buildSync({
    entryPoints: ["package/index.ts"],
    outfile: "pkg/index.js",
    bundle: true,
    format: "esm",
    target: "es2022",
    alias: { "#wasm": "chesskit-wasm" },
    external: ["chesskit-wasm"],
  });
  const script = fs.readFileSync("pkg/index.js", "utf8");
  fs.writeFileSync("pkg/index.js", script.replace('"chesskit-wasm"', '"./wasm.js"'));
  fs.writeFileSync("pkg/wasm.js", wasmScript(wasm));

  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "package"], {
    stdio: "inherit",
  });
  for (const name of ["index", "types", "error", "position"]) {
    fs.copyFileSync(`generated/types/${name}.d.ts`, `pkg/${name}.d.ts`);
  }
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE"])
    fs.copyFileSync(`../${name}`, `pkg/${name}`);
  fs.copyFileSync("../docs/javascript.md", "pkg/README.md");

  const manifest = {
    name: "chesskit",
    version: fs.readFileSync("../Cargo.toml", "utf8").match(/^version = "(.+)"/m)?.[1],
    description: "Validate, fix, format and search chess notation: PGN, FEN and EPD",
    keywords: ["chess", "pgn", "fen", "epd", "wasm"],
    license: "MIT OR Apache-2.0",
    type: "module",
    main: "./index.js",
    types: "./index.d.ts",
    exports: {
      ".": { types: "./index.d.ts", default: "./index.js" },
      "./package.json": "./package.json",
    },
    sideEffects: false,
    engines: { node: ">=20" },
  };
  fs.writeFileSync("pkg/package.json", `${JSON.stringify(manifest, null, 2)}\n`);
}
