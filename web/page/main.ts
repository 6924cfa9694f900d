// Starts the page, and connects its controls.

import { copy, download, downloadPage, fix, format, open, startAnew, UNNAMED } from "./actions.js";
import { byId, onClick } from "./dom.js";
import { type Cause, Draft, type Version } from "./draft.js";
import GAMES from "./example.pgn";
import { clearNotice, notify, reportError } from "./notices.js";
import { Review } from "./review.js";
import { languageField, onSettingChange } from "./settings.js";
import { restore, storeLong, storeShort } from "./store.js";

/** The capture on d6 would leave the king open to the rook, so the three conventions differ. */
const POSITION = "8/8/8/K2pP2r/8/8/8/7k w - d6 0 2\n";

const draft = new Draft((cause, place) => onChange(cause, place));
const review = new Review(draft);

async function onChange(cause: Cause, place: number): Promise<void> {
  const version = draft.current;
  const { size } = version.blob;
  clearNotice();
  byId<HTMLButtonElement>("undo").disabled = !draft.canUndo;
  byId<HTMLButtonElement>("redo").disabled = !draft.canRedo;
  languageField.value = version.language;
  const label = [
    version.name,
    size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`,
  ];
  if (version.language) label.push(`read as ${languageField.selectedOptions[0].text}`);
  byId("file-label").textContent = label.join(" · ");
  await review.restart(cause, place);
  if (version !== draft.current) return;
  const text = review.editor.wholeText;
  if (text !== undefined) storeShort(version, text);
  // A long file that has only been opened is on the disk already.
  else if (cause !== "new") storeLong(version);
}

function example(text: string): Version {
  return { name: UNNAMED, blob: new Blob([text]), place: 0, language: "", isExample: true };
}

// The actions leave their errors to this listener.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  reportError(event.reason);
});

const picker = byId<HTMLInputElement>("files");
onClick("open", () => picker.click());
picker.addEventListener("change", () => {
  void open(draft, [...(picker.files ?? [])]);
  // Otherwise the same file could not be chosen again.
  picker.value = "";
});
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void open(draft, [...event.dataTransfer.files]);
});

onClick("example-games", () => startAnew(draft, example(GAMES)));
onClick("example-position", () => startAnew(draft, example(POSITION)));
onClick("clear", () => {
  const { language } = draft.current;
  startAnew(draft, { name: UNNAMED, blob: new Blob(), place: 0, language });
  review.editor.focus();
});
onClick("fix", () => fix(draft, review.editor.cursor));
onClick("format", () => format(draft, review.editor.cursor));
onClick("undo", () => draft.undo());
onClick("redo", () => draft.redo());
onClick("copy", () => copy(draft.current));
onClick("download", () => download(draft.current));
onClick("download-page", () => downloadPage(draft.current));

// The field's own history ends whenever a repair sets its text, so one history serves both.
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.target === byId("query")) return;
  const key = event.key.toLowerCase();
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) draft.redo();
  else draft.undo();
});

onSettingChange((name) => {
  const { files } = draft.current;
  const place = review.editor.cursor;
  if (name === "language")
    draft.set({ ...draft.current, place, language: languageField.value }, "edit");
  else if (name !== "encoding") void review.restart("edit", place);
  else if (files) void open(draft, files);
  else notify({ text: "This encoding is for the next file that you open." });
});

const stored = await restore();
draft.set(stored ? { ...stored, place: 0 } : example(GAMES), "new");
