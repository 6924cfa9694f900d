// Keeping the text over a reload, in this browser alone.
//
// A short text is stored at once, under the tab and under the page, so that two tabs keep their own
// and a new tab gets the latest. A long one goes to IndexedDB, which takes a moment, and which holds
// one text for all tabs.

import type { Version } from "./draft.js";

const KEY = "chesskit";
/** Under this key, every tab can see at once which long text the database holds. */
const LONG_KEY = "chesskit-long";
const DELAY_MS = 500;

type Stored = Pick<Version, "name" | "language" | "blob">;

/** A short text is in the entry, and a long one is in IndexedDB under `id`. */
type Entry = Omit<Stored, "blob"> & ({ text: string } | { id: string });

let timer: ReturnType<typeof setTimeout> | undefined;
/** The id of this tab's text, if that is long. */
let longId: string | undefined;
let isStored = true;

// A browser may refuse storage or be out of room, and another tab may have taken the database.
addEventListener("beforeunload", (event) => {
  if (!isStored || (longId && localStorage.getItem(LONG_KEY) !== longId)) event.preventDefault();
});

function inDatabase<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(KEY);
    opening.onupgradeneeded = () => opening.result.createObjectStore(KEY);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(KEY, "readwrite");
      const request = act(transaction.objectStore(KEY));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

function writeEntry(entry: Entry): void {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, JSON.stringify(entry));
  isStored = true;
}

export function storeShort({ name, language }: Stored, text: string): void {
  clearTimeout(timer);
  longId = undefined;
  try {
    // The long text may be another tab's, so only clearing the text removes it.
    if (text === "" && localStorage.getItem(LONG_KEY)) {
      localStorage.removeItem(LONG_KEY);
      inDatabase((store) => store.clear()).catch(() => {});
    }
    writeEntry({ name, language, text });
  } catch {
    isStored = false;
  }
}

export function storeLong({ name, language, blob }: Stored): void {
  const id = `${Date.now()} ${Math.random()}`;
  clearTimeout(timer);
  longId = id;
  isStored = false;
  timer = setTimeout(async () => {
    try {
      localStorage.setItem(LONG_KEY, id);
      await inDatabase((store) => {
        store.clear();
        return store.put(blob, id);
      });
      if (longId === id) writeEntry({ name, language, id });
    } catch {
      // `isStored` stays false.
    }
  }, DELAY_MS);
}

export async function restore(): Promise<Stored | undefined> {
  try {
    const json = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
    if (!json) return undefined;
    const entry: Entry = JSON.parse(json);
    const { name, language } = entry;
    if ("text" in entry) return { name, language, blob: new Blob([entry.text]) };
    const stored: Blob | undefined = await inDatabase((store) => store.get(entry.id));
    if (!stored) return undefined;
    // The stored Blob is gone once its entry is replaced, and the history has to outlast that.
    const blob = new Blob([await stored.arrayBuffer()]);
    longId = entry.id;
    sessionStorage.setItem(KEY, json);
    return { name, language, blob };
  } catch {
    return undefined;
  }
}
