// The package as a user gets it: packed, and installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as vite from "vite";
import { launch, ROOT, temporaryFolder } from "./support.js";

const root = temporaryFolder();

/** @param {string} program @param {string[]} words */
const run = (program, ...words) =>
  execFileSync(program, words, { cwd: root, encoding: "utf8" }).trim();

/** @param {string} name @param {string} text */
const write = (name, text) => fs.writeFileSync(path.join(root, name), text);

write("package.json", '{ "type": "module" }');
run(
  "npm",
  "install",
  "--offline",
  `./${run("npm", "pack", "--silent", path.join(ROOT, "web/pkg"))}`,
);

const IMPORT = 'import { validate } from "chesskit";\nconst rule = validate("1. e5 *")[0].rule;\n';

test("it has no dependencies, and works in Node", () => {
  assert.deepEqual(
    fs.readdirSync(path.join(root, "node_modules")).filter((name) => !name.startsWith(".")),
    ["chesskit"],
  );
  assert.equal(
    run(process.execPath, "--input-type=module", "--eval", `${IMPORT}console.log(rule)`),
    "illegal-move",
  );
});

test("after a lack of memory, the next call works", () => {
  const script = `${IMPORT}try {
    validate(new Uint8Array(100e6));
  } catch (error) {
    console.log(error.kind, validate("1. e5 *")[0].rule);
  }`;
  const limited = ["--wasm-max-mem-pages=1000", "--input-type=module", "--eval", script];
  assert.equal(run(process.execPath, ...limited), "internal illegal-move");
});

test("its types accept right code, and refuse wrong code", () => {
  write(
    "typed.ts",
    `import { games, Position, validate } from "chesskit";
    export const line: number = validate(new Uint8Array())[0].line;
    export const white = games("", { fields: ["White"] })[0].White;
    // @ts-expect-error
    games("", { fields: ["White"] })[0].Black;
    // @ts-expect-error
    new Position().toFen({ epMode: "sometimes" });`,
  );
  const tsc = path.join(ROOT, "web/node_modules/typescript/bin/tsc");
  assert.equal(
    run(process.execPath, tsc, "--strict", "--noEmit", "--module", "nodenext", "typed.ts"),
    "",
  );
});

test("the examples of the manual print what they say", () => {
  const manual = fs.readFileSync(path.join(ROOT, "docs/javascript.md"), "utf8");
  const examples = [...manual.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
  assert.ok(examples.length > 3);
  for (const example of examples) {
    const said = [...example.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map((match) => match[1]);
    assert.equal(run(process.execPath, "--input-type=module", "--eval", example), said.join("\n"));
  }
});

test("it works through Vite, in a page and in a worker, while developing and once built", async (context) => {
  write("index.html", '<script type="module" src="/main.js"></script>');
  write("worker.js", `${IMPORT}postMessage(rule);`);
  write(
    "main.js",
    `${IMPORT}const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => { document.body.textContent = rule + " " + event.data; };`,
  );
  const browser = await launch();
  context.after(() => browser.close());
  const local = { host: "127.0.0.1", port: 0 };
  /** @type {vite.InlineConfig} */
  const config = { root, configFile: false, logLevel: "error", server: local, preview: local };
  await vite.build(config);
  for (const server of [
    await (await vite.createServer(config)).listen(),
    await vite.preview(config),
  ]) {
    context.after(() => server.close());
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    await page.getByText("illegal-move illegal-move").waitFor();
    await page.close();
  }
});
