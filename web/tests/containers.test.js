// Compressed bytes, and bytes in other encodings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { fix, games, readText, validate } from "../pkg/index.js";
import { chesskit, fixture, temporaryFolder } from "./support.js";

const folder = temporaryFolder();
const TEXT = chesskit(["fmt"], fixture("classics.pgn"));

/**
 * Node writes neither bzip2 nor zip.
 * @param {string} script Python that has `data`, and writes to `out`.
 * @param {unknown} data
 */
function python(script, data) {
  const prelude =
    "import bz2, io, json, sys, zipfile\ndata, out = json.load(sys.stdin), io.BytesIO()";
  return execFileSync(
    "python3",
    ["-W", "ignore", "-c", `${prelude}\n${script}\nsys.stdout.buffer.write(out.getvalue())`],
    { input: JSON.stringify(data) },
  );
}

/** @param {string[][]} members The name and the text of each. */
const zip = (members) =>
  python(
    "with zipfile.ZipFile(out, 'w', zipfile.ZIP_DEFLATED) as z:\n for m in data: z.writestr(*m)",
    members,
  );

chesskit(["fmt", "-o", path.join(folder, "a.pgn.zst")], TEXT);
const zstd = fs.readFileSync(path.join(folder, "a.pgn.zst"));
const pzstdHeader = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0, 0, 0, 0, 0]);
pzstdHeader.writeUInt32LE(zstd.length, 8);

const STREAMS = {
  gzip: gzipSync(TEXT),
  bzip2: python("out.write(bz2.compress(data.encode()))", TEXT),
  zstd,
  pzstd: Buffer.concat([pzstdHeader, zstd]),
};

test("every member of a stream is read", () => {
  for (const [name, bytes] of Object.entries(STREAMS)) {
    assert.equal(readText(bytes), TEXT, name);
    assert.equal(readText(Buffer.concat([bytes, bytes])), TEXT + TEXT, name);
    assert.equal(readText(gzipSync(bytes)), TEXT, name);
  }
});

test("data that is cut off, corrupt or followed by more is refused", () => {
  for (const [name, bytes] of Object.entries({ ...STREAMS, zip: zip([["a.pgn", TEXT]]) })) {
    assert.throws(
      () => validate(bytes.subarray(0, bytes.length - 9)),
      { kind: "input", message: /cut off/ },
      name,
    );
    assert.throws(
      () => validate(Buffer.concat([bytes, Buffer.from(TEXT)])),
      { kind: "input" },
      name,
    );
    const corrupt = Buffer.from(bytes);
    corrupt[bytes.length >> 1] ^= 0x10;
    assert.throws(() => validate(corrupt), { kind: "input" }, name);
  }
  assert.throws(() => validate(Buffer.concat([STREAMS.pzstd, pzstdHeader])), /cut off/);
  assert.throws(
    () => validate(Buffer.from("\xfd7zXZ\0data", "latin1")),
    /xz archives are not read/,
  );
});

test("the limit counts the unpacked bytes", () => {
  const size = Buffer.byteLength(TEXT);
  for (const source of [TEXT, ...Object.values(STREAMS), zip([["a.pgn", TEXT]])]) {
    assert.equal(readText(source, { maxBytes: size }), TEXT);
    assert.throws(() => readText(source, { maxBytes: size - 1 }), { kind: "too-large" });
  }
});

test("a zip archive gives its chess, and names the rest", () => {
  const bytes = zip([
    ["a.pgn", "1. e4"],
    ["a.pgn", "1. d4 *"],
    ["round.txt", '[White "Alpha"]\n\n1. c4 *'],
    ["readme.txt", "These are the games of the open."],
    ["__MACOSX/._a.pgn", "\0"],
  ]);
  /** @type {string[]} */
  const said = [];
  const rows = games(
    { name: "z.zip", data: bytes },
    { fields: ["file", "san"], onMessage: (message) => said.push(message.text) },
  );
  assert.deepEqual(
    rows.map((row) => `${row.file} ${row.san}`),
    ["z.zip/a.pgn e4", "z.zip/a.pgn d4", "z.zip/round.txt c4"],
  );
  assert.ok(said.includes("z.zip: hidden or not chess, and not read: readme.txt"));
  const quiet = { onMessage() {} };
  assert.equal(games(readText(bytes, quiet), quiet).length, 3);
  assert.throws(() => validate(zip([["a.cbh", "\0\0"]])), /ChessBase/);
  assert.throws(() => validate(Buffer.concat([bytes, bytes])), /several zip archives/);
});

test("other encodings are decoded, and a guess is reported", () => {
  const text = '[White "Hübner, Robert"]\r\n\r\n1. nf3 *\r\n';
  /** @type {string[]} */
  const kinds = [];
  assert.equal(
    readText(Buffer.from(text, "latin1"), { onMessage: (message) => kinds.push(message.kind) }),
    text,
  );
  assert.deepEqual(kinds, ["encoding"]);
  assert.equal(fix(Buffer.from(`\ufeff${text}`, "utf16le")), text.replace("nf3", "Nf3"));
  assert.equal(
    readText(Buffer.from(text, "latin1"), { encoding: "windows-1251" }),
    text.replace("ü", "ь"),
  );
});
