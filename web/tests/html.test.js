// The pages that the command writes, in a browser.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chesskit, fixture, launch, temporaryFolder } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const folder = temporaryFolder();
const browser = await launch();
after(() => browser.close());

let pages = 0;

/**
 * Opens what the command writes for `input`. `errors` gets whatever the page logs or throws, as it
 * does when its policy blocks something.
 * @param {string} input
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function open(input, options = {}, command = ["fmt"]) {
  const file = path.join(folder, `${++pages}.html`);
  fs.writeFileSync(file, chesskit([...command, "--format", "html"], input));
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(pathToFileURL(file).href);
  return { page, errors };
}

/**
 * The pieces on some ranks of the viewer's board, by default the four in the middle.
 * @param {Page} page
 */
async function pieces(page, ranks = /[3-6]/) {
  const all = await page
    .locator(".ck-frame [data-square]")
    .evaluateAll((uses) =>
      uses.map((it) => `${it.getAttribute("href")?.slice(4)}${it.dataset.square}`),
    );
  return all
    .filter((piece) => ranks.test(piece))
    .sort()
    .join(" ");
}

/**
 * @param {Page} page
 * @param {string} keys
 */
async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** @param {Page} page */
const current = (page) => page.locator(".ck-moves [aria-current]").textContent();

test("the policy has the hashes of the style and the script", () => {
  const html = chesskit(["fmt", "--format", "html"], "1. e4 *");
  const stale = ["style", "script"].flatMap((name) => {
    const text = new RegExp(`<${name}\\b[^>]*>(.*?)</${name}>`, "s").exec(html)?.[1] ?? "";
    const hash = createHash("sha256").update(text).digest("base64");
    const line = `const ${name.toUpperCase()}_HASH: &str = "${hash}";`;
    return html.includes(`${name}-src 'sha256-${hash}';`) ? [] : [line];
  });
  assert.ok(stale.length === 0, `write this in src/write/html/page.rs:\n${stale.join("\n")}`);
});

test("the keys, the buttons and a click go through all lines", async () => {
  const { page, errors } = await open("1. e4 e5 (1... c5 {Sharper} 2. Nf3) (1... e6) 2. f4 exf4 *");
  await press(page, "ArrowRight ArrowRight ArrowDown");
  assert.equal(await pieces(page), "bPc5 wPe4");
  assert.equal(await page.locator(".ck-panel [aria-live]").textContent(), "1... c5, Sharper");
  await press(page, "ArrowRight ArrowRight");
  assert.equal(await pieces(page), "bPc5 wNf3 wPe4");
  await press(page, "ArrowLeft ArrowDown");
  assert.equal(await current(page), "1... e6");
  await page.getByRole("button", { name: "End" }).click();
  assert.equal(await pieces(page), "bPf4 wPe4");
  await page.getByText("2. f4").click();
  assert.equal(await pieces(page), "bPe5 wPe4 wPf4");
  await press(page, "Home");
  assert.equal(await pieces(page), "");
  assert.deepEqual(errors, []);
});

test("special moves reach the board", async () => {
  for (const [variant, fen, moves, wanted] of [
    [
      "Standard",
      "4k3/8/8/3pP3/8/8/p7/4K2R w K d6 0 2",
      "exd6 a1=N O-O --",
      "bKe8 bNa1 wKg1 wPd6 wRf1",
    ],
    ["Chess960", "4k3/8/8/8/8/8/8/5KR1 w G - 0 1", "O-O", "bKe8 wKg1 wRf1"],
    ["Atomic", "4k3/8/8/2nr4/8/8/8/3RK3 w - - 0 1", "Rxd5", "bKe8 wKe1"],
    ["Crazyhouse", "4k3/8/8/8/8/8/8/4K3[NN] w - - 0 1", "N@e7 Kxe7 N@a1", "bKe7 wKe1 wNa1"],
  ]) {
    const { page } = await open(`[Variant "${variant}"]\n[FEN "${fen}"]\n\n${moves} *`);
    await press(page, "End");
    assert.equal(await pieces(page, /./), wanted);
    if (variant === "Crazyhouse") {
      const label = await page.locator(".ck-frame .ck-board").getAttribute("aria-label");
      assert.equal(
        label,
        "Black to move. White: king e1, knight a1. Black: king e7, knight in hand.",
      );
    }
  }
});

test("arrows, clocks and evaluations follow the move, and turn with the board", async () => {
  const { page } = await open(
    "1. e4 {[%clk 0:03:00] [%eval 0.3]} e5 {[%clk 0:02:58] [%eval #4] [%cal Gg1f3] [%csl Re5]} *",
  );
  const mark = page.locator(".ck-frame .ck-mark.ck-R");
  await press(page, "End");
  assert.deepEqual(await page.locator(".ck-clock").allTextContents(), ["2:58", "3:00"]);
  assert.equal(await page.getByRole("img", { name: "Evaluation: #4" }).count(), 1);
  assert.equal(await page.locator(".ck-frame .ck-arrow.ck-G").count(), 1);
  assert.equal(await mark.getAttribute("cx"), String(4.5 * 48));
  await press(page, "f");
  assert.deepEqual(await page.locator(".ck-clock").allTextContents(), ["3:00", "2:58"]);
  assert.equal(await mark.getAttribute("cx"), String(3.5 * 48));
  await press(page, "ArrowLeft");
  assert.equal(await mark.count(), 0);
});

test("the list finds a game, and typing there moves nothing", async () => {
  const { page, errors } = await open(fixture("games.pgn"));
  await page.getByRole("searchbox").pressSequentially("reti tartakower");
  assert.match(await page.locator("h2:visible").innerText(), /Anderssen/);
  await page.locator("nav a:visible").click();
  await page.getByRole("heading", { name: /Réti/ }).waitFor();
  assert.match(page.url(), /#game-2$/);
  await page.getByRole("searchbox").fill("");
  await page.getByRole("button", { name: "Next game" }).click();
  await page.getByRole("heading", { name: /Gundersen/ }).waitFor();
  assert.equal(await page.locator(".ck-panel").count(), 1);
  assert.deepEqual(errors, []);
});

test("paper gets every game with its diagrams, and so does a browser without scripts", async () => {
  const games = "1. e4 $201 e5 {See [#]} *\n\n1. d4 {Solid} d5 $221 *\n";
  const printed = await open(games);
  await printed.page.emulateMedia({ media: "print" });
  const plain = await open(games, { javaScriptEnabled: false });
  for (const { page } of [printed, plain]) {
    assert.equal(await page.locator(".ck-board:visible").count(), 3);
    assert.equal(await page.locator("button:visible").count(), 0);
    assert.ok(await page.getByText("Solid").isVisible());
  }
});

test("a phone needs no scrolling sideways, and gets its dark theme", async () => {
  /** @type {import("playwright-core").BrowserContextOptions} */
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  for (const command of [["fmt"], ["standings", "--crosstable"]]) {
    const { page, errors } = await open(fixture("tournament.pgn"), phone, command);
    const [width, scheme] = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).colorScheme,
    ]);
    assert.deepEqual([width, scheme, errors], [360, "dark", []]);
  }
});

test("text stays text, and the policy lets no other script run", async () => {
  const hostile = "</script><img src=x onerror=document.title='run'>";
  const { page, errors } = await open(`[White "${hostile}"]\n\n1. e4 {${hostile}} *`);
  assert.equal(await page.locator(".ck-name.ck-white").textContent(), hostile);
  assert.equal(await page.locator(".ck-comment").textContent(), hostile);
  assert.deepEqual(errors, []);
  await page.evaluate(() => {
    const script = document.createElement("script");
    script.textContent = "document.title = 'run'";
    document.body.append(script);
  });
  assert.equal(await page.title(), "Games");
});
