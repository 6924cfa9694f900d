// What the tests of the page share.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, ROOT, temporaryFolder } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

export const FILE = path.join(ROOT, "web/dist/index.html");
const folder = temporaryFolder();
const browser = await launch();
after(() => browser.close());

/**
 * A test on a fresh page. It fails if the page logs an error, or asks for anything but itself.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} job
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export function pageTest(name, job, options) {
  test(name, async (context) => {
    const profile = await browser.newContext({
      viewport: { width: 1360, height: 850 },
      ...options,
    });
    context.after(() => profile.close());
    const page = await profile.newPage();
    page.setDefaultTimeout(120_000);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on(
      "request",
      (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()),
    );
    await page.goto(pathToFileURL(FILE).href);
    await shows(page, "#stage", "Alpha, Ann");
    await job(page);
    assert.deepEqual(faults, []);
  });
}

/**
 * Waits for a text that is there when the page has come to rest. Until then it may be left from
 * an earlier step, and an answer that is still on its way would undo the next one.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export const shows = (page, selector, text) =>
  page
    .locator('body:not(:has([aria-busy="true"]))')
    .locator(selector)
    .filter({ hasText: text })
    .first()
    .waitFor();

/** @param {Page} page @param {string | RegExp} name */
export const press = (page, name) =>
  page.getByRole("button", { name, exact: true }).first().click();

/** @param {Page} page @param {string} name @param {string | Buffer} data */
export async function open(page, name, data) {
  fs.writeFileSync(path.join(folder, name), data);
  await page.setInputFiles("#files", path.join(folder, name));
}

/** @param {Page} page */
export async function download(page, button = "Download") {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return { name: file.suggestedFilename(), text: fs.readFileSync(await file.path(), "utf8") };
}
