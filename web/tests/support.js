// What the tests share: the command to compare with, temporary folders, and Chromium.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const COMMAND = process.env.CHESSKIT ?? path.join(ROOT, "target/debug/chesskit");

/**
 * Runs the command, and returns what it prints, whatever its exit status.
 * @param {string[]} words
 * @param {string | Uint8Array} [input]
 */
export function chesskit(words, input = "") {
  const done = spawnSync(COMMAND, words, { input, cwd: os.tmpdir(), maxBuffer: 1 << 30 });
  if (done.error) throw done.error;
  return done.stdout.toString();
}

/** @param {string} name */
export function fixture(name) {
  return fs.readFileSync(path.join(ROOT, "fixtures", name), "utf8");
}

/** A folder outside the checkout, which is removed after the test or the file that asks for it. */
export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "chesskit-")));
  after(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts the Chromium that `CHROMIUM` names, or else the one on the path. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  const quiet =
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
  return chromium.launch({ executablePath, args: quiet.split(" ") });
}
