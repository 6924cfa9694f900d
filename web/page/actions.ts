// Getting a text in and out, and rewriting it as a whole.

import { counted } from "./dom.js";
import type { Draft, Version } from "./draft.js";
import { Job } from "./jobs.js";
import { MAX_BYTES, MAX_COPIED_BYTES, TOO_LARGE } from "./limits.js";
import { linesOf, notify } from "./notices.js";
import { forChecking, forFormatting, forOpening } from "./settings.js";
import { showsPosition } from "./stage.js";

/** The name of a text that comes from no one file. */
export const UNNAMED = "Your text";

const job = new Job();

/** Puts another text in place of the current one, and says so if that may be nowhere else. */
export function startAnew(draft: Draft, version: Version, remarks: string[] = []): void {
  const old = draft.current;
  draft.set(version, "new");
  if (old.blob.size > 0 && !old.files && !old.isExample) {
    const text = "Your earlier text is replaced. Undo brings it back, until you leave this page.";
    notify({ text, details: remarks, action: ["Undo", () => draft.undo()] });
  } else if (remarks.length > 0) {
    notify({ text: "Opened, with remarks:", details: remarks });
  }
}

export async function open(draft: Draft, files: File[]): Promise<void> {
  if (files.length === 0) return;
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_BYTES) throw new Error(TOO_LARGE);
  const options = forOpening();
  // A small file may unpack to a large text, so the worker always gives its memory back.
  const { value: blob, said } = await job.run("Opening", MAX_BYTES, (runner) =>
    runner.run("open", options, files),
  );
  const unpacked = files[0].name.replace(/(\.(gz|bz2|zstd?|zip))+$/i, "");
  const name = files.length > 1 ? UNNAMED : unpacked.includes(".") ? unpacked : `${unpacked}.pgn`;

  const remarks = linesOf(said);
  if (said.messages.some((message) => message.kind === "encoding")) {
    remarks.push("if names look wrong, choose the encoding under Options. A download is in UTF-8");
  }
  if (options.encoding) remarks.push(`it is read as ${options.encoding}, as chosen under Options`);
  if (files.length > 1) remarks.unshift(`${counted(files.length, "file")} are joined as one text`);
  startAnew(draft, { name, blob, place: 0, files, language: draft.current.language }, remarks);
}

/** Takes the result of fixing or formatting, unless the user has typed meanwhile. */
function replace(draft: Draft, old: Version, blob: Blob, place: number): void {
  if (draft.current !== old)
    throw new Error("The text was changed meanwhile, so it is left as it is.");
  // The result has English letters. Read as French again, its rooks would become kings.
  draft.change(blob, place, "edit", "");
}

export async function fix(draft: Draft, place: number): Promise<void> {
  const old = draft.current;
  const { value, said } = await job.run("Fixing", old.blob.size, (runner) =>
    runner.run("fix", forChecking(), old),
  );
  replace(draft, old, value, place);
  // The summary goes on to count what is left, which the check of the new text shows.
  const summary = said.messages.findLast((message) => message.kind === "summary");
  const text = `${summary?.text.split(";")[0]}.`;
  notify({ text, details: linesOf(said), action: ["Undo", () => draft.undo()] });
}

export async function format(draft: Draft, place: number): Promise<void> {
  const old = draft.current;
  const { value, said } = await job.run("Formatting", old.blob.size, (runner) =>
    runner.run("format", forFormatting(), old),
  );
  replace(draft, old, value, place);
  const details = linesOf(said);
  const hasErrors = said.messages.some((message) => message.finding?.severity === "error");
  const done = hasErrors ? "Formatted, except for what has an error." : "Formatted.";
  const text = details.length > 0 ? `${done} In the text as it was:` : done;
  notify({ text, details, action: ["Undo", () => draft.undo()] });
}

export async function copy({ blob }: Version): Promise<void> {
  if (blob.size > MAX_COPIED_BYTES)
    throw new Error("This is too much for the clipboard. Download it instead.");
  await navigator.clipboard.writeText(await blob.text());
  notify({ text: "Copied." });
}

export function download({ name, blob }: Version): void {
  const ownName = showsPosition ? "positions.fen" : "games.pgn";
  save(name === UNNAMED ? ownName : name, blob);
}

function save(name: string, blob: Blob): void {
  const link = document.createElement("a");
  // Without a type, some browsers add `.txt` to the name.
  link.href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function downloadPage(version: Version): Promise<void> {
  const options = { ...forFormatting(), html: true };
  const { value, said } = await job.run("Writing the page", version.blob.size, (runner) =>
    runner.run("format", options, version),
  );
  save(version.name === UNNAMED ? "games.html" : version.name.replace(/\.[^.]*$/, ".html"), value);
  const details = linesOf(said);
  if (details.length > 0) notify({ text: "The page is saved, and shows these faults:", details });
}
