// Keeping the text over a reload, in this browser alone.
//
// A short text is stored at once, under the tab and under the page, so that two tabs keep their own
// and a new tab gets the latest. A long one goes to IndexedDB, which takes a moment.

import type { Text } from "./worker/tasks.js";

const KEY = "chesskit";
const DELAY_MS = 500;

/** Without `text`, the text is in IndexedDB. */
interface Entry {
  name: string;
  text?: string;
}

let timer: ReturnType<typeof setTimeout> | undefined;
let latest: Text | undefined;
let isStored = true;

// A browser may refuse storage, or be out of room. Then it asks before the page is left.
addEventListener("beforeunload", (event) => {
  if (!isStored) event.preventDefault();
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

function readEntry(): Entry | null {
  return JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "null");
}

function writeEntry(entry: Entry): void {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, JSON.stringify(entry));
  isStored = true;
}

export function storeShort(name: string, text: string): void {
  clearTimeout(timer);
  latest = undefined;
  try {
    if (readEntry()?.text === undefined) inDatabase((store) => store.clear()).catch(() => {});
    writeEntry({ name, text });
  } catch {
    isStored = false;
  }
}

export function storeLong({ name, blob }: Text): void {
  const text = { name, blob };
  clearTimeout(timer);
  latest = text;
  isStored = false;
  timer = setTimeout(async () => {
    try {
      await inDatabase((store) => store.put(text, KEY));
      if (latest === text) writeEntry({ name });
    } catch {
      // `isStored` stays false.
    }
  }, DELAY_MS);
}

export async function restore(): Promise<Text | undefined> {
  try {
    const entry = readEntry();
    if (!entry) return undefined;
    if (entry.text !== undefined) return { name: entry.name, blob: new Blob([entry.text]) };
    const stored: Text | undefined = await inDatabase((store) => store.get(KEY));
    // The stored Blob is gone once its entry is replaced, and the history has to outlast that.
    return stored && { name: stored.name, blob: new Blob([await stored.blob.arrayBuffer()]) };
  } catch {
    return undefined;
  }
}
