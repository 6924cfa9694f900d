// The page never changes, loses or leaves out a game in silence.

import assert from "node:assert/strict";
import { download, open, pageTest, press, shows } from "./page-support.js";
import { fixture } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const SLIP = fixture("slip.pgn");
const REPAIR = "Play 3. Nbd2 instead of Nfd2";
/** It is too long for the editor to show whole. */
const LONG = `${SLIP}\n${'[Event "Open"]\n\n1. e4 e5 *\n\n'.repeat(2500)}`;

/**
 * Waits until the tab has stored a long text, other than the one of the entry `old`.
 * @param {Page} page
 * @param {string | null} [old]
 */
async function storedEntry(page, old = null) {
  await page.waitForFunction((old) => {
    const entry = sessionStorage.getItem("chesskit");
    return entry !== old && entry?.includes('"id"');
  }, old);
  return page.evaluate(() => sessionStorage.getItem("chesskit"));
}

/** @param {Page} page @param {string} name */
async function openAndRepair(page, name) {
  await open(page, name, LONG);
  await shows(page, "#file-label", name);
  await press(page, REPAIR);
}

pageTest("a French rook stays a rook, however often it is rewritten", async (page) => {
  // Both the rook (`T` in French) and the king (`R`) can go to f1.
  await page.fill("#text", '[SetUp "1"]\n[FEN "4k3/8/8/8/8/8/8/4K2R w - - 0 1"]\n\n1. Tf1 *\n');
  await press(page, "Options");
  await page.getByLabel("Language").selectOption("fr");
  await page.reload();
  await shows(page, "#file-label", "read as French");
  for (const action of ["Fix", "Format"]) {
    for (const _ of [1, 2]) {
      await press(page, action);
      await page.getByLabel("Close this notice").click();
    }
    assert.match((await download(page)).text, /1\. Rf1 \*/);
    await press(page, "Undo");
    await press(page, "Undo");
    await shows(page, "#file-label", "read as French");
  }
});

pageTest("Undo brings back what a slip of the finger has replaced", async (page) => {
  // With this clock, all keys come without a pause.
  await page.evaluate(() => {
    performance.now = () => 0;
  });
  await press(page, "Clear");
  await shows(page, "#verdict", "Nothing to check");
  await page.keyboard.type("1. e4 e5 *");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("6");
  await page.keyboard.press("Control+z");
  assert.equal((await download(page)).text, "1. e4 e5 *");
});

pageTest("opening a file over typed text says so", async (page) => {
  await page.fill("#text", "1. c4 *");
  await open(page, "other.pgn", SLIP);
  await shows(page, "#notices", "Your earlier text is replaced");
  await page.locator("#notices").getByRole("button", { name: "Undo" }).click();
  assert.equal((await download(page)).text, "1. c4 *");
});

pageTest("a double click takes one repair", async (page) => {
  await page.fill("#text", `${SLIP}\n${SLIP}`);
  await shows(page, "#verdict", "2 errors");
  await press(page, REPAIR);
  await shows(page, "#verdict", /^1 error/);
  await page.getByRole("button", { name: REPAIR }).dispatchEvent("click", { detail: 2 });
  assert.equal((await download(page)).text, `${SLIP.replace("Nfd2", "Nbd2")}\n${SLIP}`);
});

pageTest("a file that is cut off is named, although others follow it", async (page) => {
  const texts = {
    "one.pgn": '[Result "1-0"]\n\n1. e4 e5',
    "notes.pgn": "Bring more clocks",
    "two.pgn": '[White "B"]\n\n1. d4 *\n',
  };
  await page.setInputFiles(
    "#files",
    Object.entries(texts).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );
  await shows(page, "#notices", /3 files.*In one.pgn, at line 3.*In notes.pgn.*not chess/s);
});

pageTest("an encoding that was chosen for an earlier file is named", async (page) => {
  await press(page, "Options");
  await page.getByLabel("Encoding").selectOption("windows-1251");
  await open(page, "next.pgn", '[White "Hübner"]\n\n1. e4 *\n');
  await shows(page, "#notices", "read as windows-1251");
});

pageTest("selecting all of a long text says that it is only a part", async (page) => {
  await open(page, "long.pgn", LONG);
  await shows(page, "#game-count", "showing");
  await page.focus("#text");
  await page.keyboard.press("Control+a");
  await shows(page, "#notices", "Only these lines are selected");
});

pageTest("a repair that was undone in a long text stays undone after a reload", async (page) => {
  await openAndRepair(page, "long.pgn");
  const repaired = await storedEntry(page);
  await press(page, "Undo");
  await storedEntry(page, repaired);
  await page.reload();
  await shows(page, "#file-label", "long.pgn");
  assert.ok((await download(page)).text === LONG);
});

pageTest("another tab does not take a long text away in silence", async (page) => {
  await openAndRepair(page, "first.pgn");
  await storedEntry(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await shows(other, "#file-label", "first.pgn");
  await press(other, "a position");
  await shows(other, "#stage dd", "exd6");
  await page.reload();
  await shows(page, "#file-label", "first.pgn");

  const asksBeforeLeaving = () =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.equal(await asksBeforeLeaving(), false);
  await openAndRepair(other, "second.pgn");
  await storedEntry(other);
  await page.waitForFunction(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
});
