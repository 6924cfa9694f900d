// The list of findings, and the verdict above it.

import type { DetailedFinding, Edit, Inspection } from "../pkg/index.js";
import { button, byId, choose, counted, make, sentence } from "./dom.js";

export interface FindingActions {
  choose(finding: DetailedFinding): void;
  /** `text` says what the edits do. */
  correct(edits: Edit[], text: string): void;
  showRecord(record: number): void;
}

const BATCH = 100;

const list = byId("finding-list");
const verdict = byId("verdict");
const rows = new Map<DetailedFinding, HTMLElement>();

/** Errors come first, since they are what a user has to look at. */
export function inListOrder(findings: DetailedFinding[]): DetailedFinding[] {
  return ["error", "warning"].flatMap((severity) =>
    findings.filter((it) => it.severity === severity),
  );
}

export function markFinding(finding: DetailedFinding | undefined): void {
  choose(list, finding && rows.get(finding));
}

/** While the text is being checked anew, the places in the list are out of date. */
export function setFindingsStale(isStale: boolean): void {
  byId("findings").setAttribute("aria-busy", String(isStale));
}

export function showNoFindings(...words: (Node | string)[]): void {
  verdict.replaceChildren(...words);
  list.replaceChildren();
  rows.clear();
  setFindingsStale(false);
}

export function showFindings({ findings, summary }: Inspection, actions: FindingActions): void {
  const badge = (count: number, noun: string) =>
    count > 0 ? [make("span", `badge ${noun}`, counted(count, noun)), " "] : [];
  const isClean = summary.errors + summary.warnings === 0;
  showNoFindings(
    ...(isClean ? [make("span", "badge good", "Nothing is wrong")] : []),
    ...badge(summary.errors, "error"),
    ...badge(summary.warnings, "warning"),
  );

  if (isClean) {
    list.append(make("li", "more", "Every position is possible, and every move can be played."));
  }

  const waiting = inListOrder(findings);
  const unlisted = summary.errors + summary.warnings - findings.length;
  const showMore = () => {
    const batch = waiting.splice(0, BATCH).map((finding) => item(finding, actions));
    if (batch.length > 0) list.querySelector(".more")?.remove();
    list.append(...batch);
    if (waiting.length > 0) {
      list.append(
        make(
          "li",
          "more",
          button("link", () => showMore()?.focus(), "Show more"),
        ),
      );
    } else if (unlisted > 0) {
      const text = `Not listed: ${counted(unlisted, "later finding")}. Mend these to see more, or run \`chesskit validate\`.`;
      list.append(make("li", "more", ...sentence(text)));
    }
    return batch.at(0)?.querySelector("button");
  };
  showMore();
}

function item(finding: DetailedFinding, actions: FindingActions): HTMLElement {
  const players = finding.players && finding.players !== "? vs ?" ? ` · ${finding.players}` : "";
  const row = button(
    "row",
    () => actions.choose(finding),
    make("span", "ck-unseen", `${finding.severity}: `),
    make("span", "message", ...sentence(finding.message)),
    make("span", "where", `Line ${finding.line.toLocaleString("en")}${players} · ${finding.rule}`),
  );
  rows.set(finding, row);

  const offers = finding.corrections.map(({ text, edits }, index) =>
    button(
      `ck-button offer${index === 0 ? " likeliest" : ""}`,
      // The second click of a double click would land on the repair of the next game.
      (event) => event.detail <= 1 && actions.correct(edits, text),
      make("span", "", ...sentence(text)),
    ),
  );
  for (const { record, line } of finding.related ?? []) {
    if (record === null || record === finding.record) continue;
    offers.push(
      button(
        "ck-button offer",
        () => actions.showRecord(record),
        `Show the other game, at line ${line}`,
      ),
    );
  }
  const element = make("li", `finding ${finding.severity}`, row);
  if (finding.help) element.append(make("p", "help", ...sentence(finding.help)));
  if (offers.length > 0) element.append(make("div", "offers", ...offers));
  return element;
}
