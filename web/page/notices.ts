// What the page says about an action: one notice at a time, until the next one or until it is closed.

import { button, byId, counted, make, sentence } from "./dom.js";
import { TOO_LARGE } from "./limits.js";
import { Failed, Stopped } from "./runner.js";
import type { Said } from "./worker/main.js";

interface Notice {
  text: string;
  tone?: "warning" | "error";
  details?: string[];
  /** The label of a button, and what it does. */
  action?: [string, () => unknown];
}

const area = byId("notices");

export function clearNotice(): void {
  area.replaceChildren();
}

/** Returns the button of the action. */
export function notify({ text, tone, details = [], action }: Notice): HTMLElement | undefined {
  const body = make("div", "", make("p", "", ...sentence(text)));
  if (details.length > 0) {
    body.append(make("ul", "", ...details.map((detail) => make("li", "", ...sentence(detail)))));
  }
  const act = action && button("link", action[1], action[0]);
  const close = button("link close", clearNotice, "×");
  close.setAttribute("aria-label", "Close this notice");
  area.replaceChildren(
    make("div", `notice ${tone ?? (details.length > 0 ? "warning" : "")}`, body, act ?? "", close),
  );
  return act;
}

/** The messages of a task that a user should know of, as lines. */
export function linesOf({ messages, count }: Said): string[] {
  const lines = messages
    .filter((message) => message.kind !== "summary")
    .map(({ finding, text }) => (finding ? `Line ${finding.line}: ${finding.message}` : text));
  const more = count - messages.length;
  return more > 0 ? [...lines, `and ${counted(more, "other finding")}`] : lines;
}

export function reportError(error: unknown): void {
  if (error instanceof Stopped) return;
  const isTooLarge = error instanceof Failed && error.fault.kind === "too-large";
  const message = error instanceof Error ? error.message : String(error);
  notify({ text: isTooLarge ? TOO_LARGE : message, tone: "error" });
}
