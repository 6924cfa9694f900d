// Turns the page of all games, as `page.rs` writes it, into a list beside one game at a time.

import { iconButton, make, mountViewer, plainKey, reveal } from "./viewer.js";

const sections = [...document.querySelectorAll("main > section")];
const list = document.querySelector("nav ol");
const entries = [...document.querySelectorAll("nav li")];
const drawer = document.querySelector("nav details");
const counter = make("span", "ck-counter");
const narrow = matchMedia("(max-width: 66rem)");

let shown = 0;
/** @type {import("./viewer.js").Viewer | undefined} */
let viewer;

/** Shows the game that the address names, so that links and the back button work. */
function showNamedGame() {
  viewer?.destroy();
  sections[shown]?.classList.remove("ck-shown");
  entries[shown]?.firstElementChild?.removeAttribute("aria-current");
  shown = Math.max(
    0,
    sections.findIndex((section) => `#${section.id}` === location.hash),
  );
  sections[shown]?.classList.add("ck-shown");
  entries[shown]?.firstElementChild?.setAttribute("aria-current", "true");
  counter.textContent = `${shown + 1} of ${sections.length}`;
  const game = sections[shown]?.querySelector(".ck-game");
  viewer = game ? mountViewer(game, { keys: document }) : undefined;
  if (list instanceof HTMLElement) reveal(list, entries[shown]);
}

/**
 * Goes to the nearest game that the search has not hidden.
 * @param {1 | -1} direction
 */
function turnTo(direction) {
  let index = shown + direction;
  while (entries[index]?.hasAttribute("hidden")) index += direction;
  const section = sections[index];
  if (section) location.hash = section.id;
}

function addPager() {
  const previous = iconButton("Previous game (P)", "M15 6l-6 6l6 6");
  const next = iconButton("Next game (N)", "M9 6l6 6l-6 6");
  previous.addEventListener("click", () => turnTo(-1));
  next.addEventListener("click", () => turnTo(1));
  document.addEventListener("keydown", (event) => {
    if (plainKey(event) === "p") turnTo(-1);
    if (plainKey(event) === "n") turnTo(1);
  });
  const pager = make("div", "ck-pager");
  counter.setAttribute("aria-live", "polite");
  pager.append(previous, counter, next);
  document.querySelector("body > header")?.append(pager);
}

function addSearch() {
  const search = Object.assign(document.createElement("input"), { type: "search" });
  const nothing = make("p", "ck-nothing");
  search.placeholder = "Find a player or an event";
  search.setAttribute("aria-label", search.placeholder);
  nothing.setAttribute("role", "status");
  /** @param {string} text */
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  search.addEventListener("input", () => {
    const words = plain(search.value).split(/\s+/);
    let found = 0;
    for (const entry of entries) {
      const text = plain(entry.textContent ?? "");
      if (!entry.toggleAttribute("hidden", !words.every((word) => text.includes(word)))) found++;
    }
    nothing.textContent = found ? "" : "No game matches.";
  });
  list?.before(search, nothing);
}

if (drawer) {
  // On a narrow screen the list would push the board out of sight.
  const fit = () => drawer.toggleAttribute("open", !narrow.matches);
  narrow.addEventListener("change", fit);
  list?.addEventListener("click", fit);
  fit();
  addPager();
  addSearch();
}
document.body.classList.add("ck-browsing");
addEventListener("hashchange", showNamedGame);
showNamedGame();
