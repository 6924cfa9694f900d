// The page, opened from disk, through the jobs of an arbiter.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { download, FILE, open, pageTest, press, shows } from "./page-support.js";
import { chesskit, fixture } from "./support.js";

const SLIP = fixture("slip.pgn");

test("it is one file of at most 3 MB", () => {
  assert.deepEqual(fs.readdirSync(path.dirname(FILE)), ["index.html"]);
  assert.ok(fs.statSync(FILE).size <= 3e6);
  assert.match(
    fs.readFileSync(FILE, "utf8"),
    /Content-Security-Policy" content="default-src 'none'/,
  );
});

pageTest("a slip is found while typing, shown, repaired and taken back", async (page) => {
  const text = `{Café 😀}\n${SLIP}`;
  await page.fill("#text", text);
  await shows(page, "#verdict", /^1 error\s*$/);
  await page.click(".finding .row");
  await shows(page, "#backdrop .chosen", /^Ne5$/);
  await shows(page, "#backdrop .suspect", /^Nfd2$/);
  await shows(page, "#stage [aria-current]", "c5");

  await press(page, "Play 3. Nbd2 instead of Nfd2");
  await shows(page, "#verdict", "Nothing is wrong");
  assert.equal(await page.inputValue("#text"), text.replace("Nfd2", "Nbd2"));
  await page.keyboard.press("Enter");
  await shows(page, "#verdict", "1 error");
  assert.equal(await page.inputValue("#text"), text);
});

pageTest("it works by keyboard, and typed text survives a reload", async (page) => {
  // As on a slow machine, each answer of a worker comes long after the key that asked for it.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      setTimeout(() => post.call(this, message), 300);
    };
  });
  await press(page, "Clear");
  await shows(page, "#verdict", "Nothing to check");
  await page.keyboard.type("1. e4 e5 2. Ke3 *");
  await shows(page, ".finding", "Ke3 is illegal");
  await shows(page, "#stage [aria-current]", "e5");
  await page.locator(".finding .row").focus();
  await page.keyboard.press("Enter");
  await shows(page, "#stage [aria-current]", "e5");
  await page.keyboard.press("ArrowLeft");
  await shows(page, "#stage [aria-current]", "e4");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Nf3");
  await page.reload();
  await shows(page, "#verdict", "Nothing is wrong");
  assert.equal(await page.inputValue("#text"), "1. e4 e5 2. Nf3 *");
});

pageTest(
  "fixing and formatting give what the command gives",
  async (page) => {
    const text = fixture("scoresheet.pgn") + SLIP;
    await page.fill("#text", text);
    await press(page, "Fix");
    await shows(page, "#notices", "fixed");
    assert.deepEqual(await download(page), {
      name: "games.pgn",
      text: chesskit(["validate", "--fix"], text),
    });
    await page.keyboard.press("Control+z");
    await press(page, "Format");
    await shows(page, "#notices", /except for what has an error.*Ne5 is illegal/s);
    assert.equal((await download(page)).text, chesskit(["fmt"], text));
    await press(page, "Copy");
    await shows(page, "#notices", "Copied");
    assert.equal(
      await page.evaluate(() => navigator.clipboard.readText()),
      chesskit(["fmt"], text),
    );
    assert.equal((await download(page, "Save as web page")).name, "games.html");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest("an edit leaves all other bytes of a file alone", async (page) => {
  const text = `\ufeff${SLIP.replaceAll("\n", "\r\n")}\n{é😀}\r1. e4 *\n`;
  await open(page, "round.pgn.gz", gzipSync(text));
  await shows(page, "#file-label", "round.pgn");
  await press(page, "Play 3. Nbd2 instead of Nfd2");
  await shows(page, "#backdrop", "Nbd2");
  await page.focus("#text");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\n1. d4 *");
  assert.deepEqual(await download(page), {
    name: "round.pgn",
    text: `${text.replace("Nfd2", "Nbd2")}\r\n1. d4 *`,
  });
});

pageTest("other encodings are read, and a guess can be overruled", async (page) => {
  const text = '[White "Hübner, Robert"]\n\n1. e4 *\n';
  await open(page, "wide.pgn", Buffer.from(`\ufeff${text.replace("Robert", "Wide")}`, "utf16le"));
  await shows(page, "#game-list", "Hübner, Wide");
  await open(page, "latin.pgn", Buffer.from(text, "latin1"));
  await shows(page, "#game-list", "Hübner, Robert");
  await shows(page, "#notices", "windows-1252");
  await press(page, "Options");
  await page.getByLabel("Encoding").selectOption("windows-1251");
  await shows(page, "#game-list", "Hьbner");
});

pageTest("dropped files are joined, and can be checked as one tournament", async (page) => {
  const texts = ["round-1.pgn", "round-2.pgn"].map(fixture);
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const text of texts) transfer.items.add(new File([text], "round.pgn"));
    return transfer;
  }, texts);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await shows(page, "#game-count", "4 in all");
  await press(page, "Options");
  await page.getByLabel("Compare the games").check();
  await shows(page, ".finding", "is rated 2310 here, but 2130");
});

pageTest("a FEN shows its board, and its en-passant field under each convention", async (page) => {
  await press(page, "a position");
  await shows(page, "#stage dd", /exd6 is illegal.*rook on h5/);
  assert.deepEqual(await page.locator("#stage .square").allTextContents(), ["d6", "d6", "-"]);
  assert.match((await page.getAttribute("#stage svg", "aria-label")) ?? "", /a5/);
  await page.fill(
    "#text",
    '4k3/8/8/8/4P3/8/8/4K3 b - e3 bm Kd7; id "a";\n4k3/8/8/8/8/8/8/4K3 w K - 0 1',
  );
  await shows(page, "#game-count", "2 in all");
  await page.click("#game-list .row");
  await shows(page, "#stage dd", "No pawn of Black's stands beside it");
  assert.deepEqual(await page.locator("#stage .square").allTextContents(), ["e3", "-", "-"]);
  await page.click(".finding.error .row");
  await shows(page, "#stage .error", /rook/);
});

pageTest("a query filters the games, and the board plays variations", async (page) => {
  await page.fill("#query", "checkmate and )");
  await shows(page, "#query-note mark", ")");
  await page.fill("#query", 'player ~ "Morphy" and checkmate');
  await shows(page, "#game-count", "1 result among 3");
  await page.click("#game-list .row");
  await shows(page, "#stage", "The queen draws the knight away");
  await page.locator("#stage .ck-variation").getByText("Nxd4").click();
  await shows(page, "#stage [aria-current]", "Nxd4");
});

pageTest("the list names the chapters of a study", async (page) => {
  const study =
    '[Event "Endings: Lucena"]\n\n*\n\n[Event "Endings"]\n[ChapterName "Philidor"]\n\n*\n';
  await page.fill("#text", study);
  await shows(page, "#game-count", "2 in all");
  assert.deepEqual(await page.locator("#game-list .players").allTextContents(), [
    "Lucena",
    "Philidor",
  ]);
});

pageTest("paper gets the game that is on the board, and no controls", async (page) => {
  await page.locator("#game-list .row").last().click();
  await shows(page, "#stage", "The queen draws the knight away");
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator("button:visible, textarea:visible").count(), 0);
  assert.ok(await page.locator("#stage .ck-moves").getByText("Rd8#").isVisible());
});

pageTest("text stays text", async (page) => {
  const markup = "</textarea><img src=x onerror=alert(1)>";
  await page.fill("#text", `[White "${markup}"]\n\n1. e4 {${markup}} ${markup} *`);
  for (const place of ["#game-list", "#finding-list", "#stage"])
    await shows(page, place, "<img src=x");
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("a file of 50 MB is checked, searched, repaired and saved", async (page) => {
  const games = `${fixture("classics.pgn")}\n`;
  const half = games.repeat(25e6 / games.length);
  const text = `${half + SLIP}\n${half}`;
  await open(page, "large.pgn", text);
  await shows(page, "#game-count", "showing");
  await shows(page, "#backdrop .chosen", "Ne5");
  await shows(page, "#game-list [aria-current]", "Alpha, Ann");
  await shows(page, ".finding", `Line ${(half.split("\n").length + 4).toLocaleString("en")}`);

  await page.fill("#query", 'legal_moves_before > 200 or fen_after ~ "QQQQ"');
  await page.locator("#progress[value]").waitFor();
  await press(page, "Stop");
  await shows(page, "#query-note", "was stopped");
  await page.fill("#query", "");

  await press(page, "Play 3. Nbd2 instead of Nfd2");
  await shows(page, "#verdict", "Nothing is wrong");
  await page.waitForFunction(() => localStorage.getItem("chesskit")?.includes("large.pgn"));
  await page.reload();
  await shows(page, "#verdict", "Nothing is wrong");
  assert.ok((await download(page)).text === text.replace("3. Nfd2 e6\n", "3. Nbd2 e6\n"));
});

pageTest("what cannot be opened is refused, and the text stays", async (page) => {
  const text = await page.inputValue("#text");
  await open(page, "cut.pgn.gz", gzipSync(SLIP).subarray(0, 40));
  await shows(page, "#notices", "cut.pgn.gz: the gzip data is cut off");
  const megabyte = gzipSync(Buffer.alloc(1e6, " "));
  await open(page, "bomb.pgn.gz", Buffer.concat(Array(201).fill(megabyte)));
  await shows(page, "#notices", /up to 200 MB.*chesskit validate/);
  assert.equal(await page.inputValue("#text"), text);
});

pageTest(
  "it fits a phone, follows the dark theme, and names every control",
  async (page) => {
    await press(page, "Options");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
    const controls =
      (await page.locator("body").ariaSnapshot()).match(
        /- '?(button|textbox|combobox|searchbox|checkbox|img)\b.*/g,
      ) ?? [];
    assert.ok(controls.length > 20);
    assert.deepEqual(
      controls.filter((control) => !/^- '?\w+ "/.test(control)),
      [],
    );
  },
  { viewport: { width: 360, height: 740 }, colorScheme: "dark", isMobile: true, hasTouch: true },
);
