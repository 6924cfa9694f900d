// The list of games or positions, and the query that filters it.

import type { Row } from "../pkg/index.js";
import { button, byId, choose, counted, make, onClick, sentence } from "./dom.js";
import { Job } from "./jobs.js";
import { MAX_LISTED_RECORDS } from "./limits.js";
import { reportError } from "./notices.js";
import { lastAtMost } from "./part.js";
import { Failed, quick, Stopped } from "./runner.js";
import { forReading } from "./settings.js";
import type { Text } from "./worker/tasks.js";

/** The records of one version of the text. */
export interface Records {
  text: Text;
  /** The byte at which each starts. */
  starts: Uint32Array;
  /** The numbers, from 1, of those with an error. */
  broken: Set<number | null>;
}

export function recordAt({ text, starts }: Records, index: number): Blob {
  return text.blob.slice(starts[index], starts[index + 1]);
}

const PAGE = 50;
const TYPING_DELAY_MS = 250;

const list = byId("game-list");
const query = byId<HTMLInputElement>("query");
const note = byId("query-note");

export class GameList {
  readonly #search = new Job();
  readonly #onChoose: (index: number) => void;
  #records: Records | undefined;
  /** The starts of the records that the query leaves. */
  #listed: Uint32Array = new Uint32Array();
  #page = 0;
  #current = -1;
  #draws = 0;

  constructor(onChoose: (index: number) => void) {
    this.#onChoose = onChoose;
    let timer: ReturnType<typeof setTimeout>;
    query.addEventListener("input", () => {
      clearTimeout(timer);
      this.#page = 0;
      timer = setTimeout(() => this.#filter(), TYPING_DELAY_MS);
    });
    onClick("games-before", () => this.#draw(this.#page - 1));
    onClick("games-after", () => this.#draw(this.#page + 1));
  }

  show(records: Records | undefined): Promise<void> {
    this.#records = records;
    return this.#filter();
  }

  /** Marks the record that is on the board, and turns to its page. */
  mark(index: number): void {
    this.#current = index;
    const start = this.#records?.starts[index] ?? -1;
    const place = lastAtMost(this.#listed, start);
    const page = this.#listed[place] === start ? Math.floor(place / PAGE) : this.#page;
    if (page === this.#page) choose(list, list.querySelector(`[data-index="${index}"]`));
    else void this.#draw(page);
  }

  async #filter(): Promise<void> {
    const [records, text] = [this.#records, query.value];
    this.#search.cancel();
    this.#listed = records?.starts ?? new Uint32Array();
    let remarks: HTMLElement[] = [];
    let isWrong = false;
    if (records && text.trim()) {
      try {
        const options = { ...forReading(), query: text };
        const { value, said } = await this.#search.run(
          "Searching",
          records.text.blob.size,
          (runner) => runner.run("find", options, records.text),
        );
        const notices = said.messages
          .filter((message) => message.kind === "notice")
          .map((message) => message.text);
        if (said.messages.some((message) => message.finding?.severity === "error")) {
          notices.push("a game that cannot be replayed is listed unless its tags rule it out");
        }
        this.#listed = value;
        remarks = notices.map((notice) => make("p", "", ...sentence(notice)));
      } catch (error) {
        if (records !== this.#records || text !== query.value) return;
        isWrong = error instanceof Failed;
        remarks =
          error instanceof Stopped
            ? [make("p", "", "The search was stopped, so nothing is filtered out.")]
            : explain(error, text);
      }
    }
    note.replaceChildren(...remarks);
    query.setAttribute("aria-invalid", String(isWrong));
    await this.#draw(this.#page);
  }

  async #draw(page: number): Promise<void> {
    const [records, listed, draw] = [this.#records, this.#listed, ++this.#draws];
    this.#page = Math.max(0, Math.min(page, Math.ceil(listed.length / PAGE) - 1));
    const first = this.#page * PAGE;
    const starts = [...listed.subarray(first, first + PAGE)];
    const rows: HTMLElement[] = [];
    if (records) {
      const indexes = starts.map((start) => lastAtMost(records.starts, start));
      const described = await quick
        .run(
          "describe",
          forReading(),
          indexes.map((index) => recordAt(records, index)),
        )
        .catch(reportError);
      if (draw !== this.#draws) return;
      for (const [at, { tags, start }] of described?.value.entries() ?? []) {
        const index = indexes[at];
        const row = button("row", () => this.#onChoose(index), ...cells(index + 1, tags, start));
        if (records.broken.has(index + 1))
          row.children[1].append(" ", make("span", "badge error", "error"));
        row.dataset.index = String(index);
        rows.push(make("li", "game", row));
      }
    }
    list.replaceChildren(...rows);
    list.scrollTop = 0;
    choose(list, list.querySelector(`[data-index="${this.#current}"]`));

    const all = records?.starts.length ?? 0;
    const total = `${all >= MAX_LISTED_RECORDS ? "the first " : ""}${all.toLocaleString("en")}`;
    const hasPages = listed.length > PAGE;
    const range = hasPages
      ? `; showing ${(first + 1).toLocaleString("en")} to ${(first + rows.length).toLocaleString("en")}`
      : "";
    const count =
      listed === records?.starts
        ? `${total} in all`
        : `${counted(listed.length, "result")} among ${total}`;
    byId("game-count").textContent = all > 0 ? count + range : "None yet";
    for (const [id, isOff] of [
      ["games-before", first === 0],
      ["games-after", first + PAGE >= listed.length],
    ] as const) {
      Object.assign(byId(id), { hidden: !hasPages, disabled: isOff });
    }
  }
}

function cells(number: number, tags: Row | undefined, start: string): HTMLElement[] {
  const known = (name: string) => String(tags?.[name] ?? "").replace(/^[?.-]+$|\.\?\?/g, "");
  const players =
    known("White") || known("Black") ? `${known("White") || "?"} – ${known("Black") || "?"}` : "";
  // The chapter of a study has no players, and Lichess calls its event `Study: Chapter`.
  const title = players || known("ChapterName") || known("Event").split(": ").at(-1);
  const event = [known("Event"), known("Round") && `round ${known("Round")}`, known("Date")];
  return [
    make("span", "number", number.toLocaleString("en")),
    make("span", "players", title || make("code", "", start.split("\n")[0])),
    make("span", "where", event.filter(Boolean).join(" · ")),
    make("span", "result", known("Result").replaceAll("1/2", "½")),
  ];
}

/** The cause of an error in a query, and the query with its faulty part marked. */
function explain(error: unknown, text: string): HTMLElement[] {
  const cause = make("p", "error", ...sentence((error as Error).message.split("\n")[0]));
  const span = error instanceof Failed && error.fault.span;
  if (!span) return [cause];
  const [start, end] = span;
  return [
    cause,
    make(
      "pre",
      "",
      text.slice(0, start),
      make("mark", "", text.slice(start, end) || " "),
      text.slice(end),
    ),
  ];
}
