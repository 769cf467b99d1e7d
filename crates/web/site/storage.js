// Keeps the editor's files in IndexedDB, from one visit to the next.

import { warn } from "./page.js";

/** @typedef {{ path: string, bytes: Uint8Array, time: number }} Kept */

/** A page holds a lock on each copy of unsaved edits that it has, so no other page takes that copy. */
const RECOVERY = "/home/recovery/";
/** How long the page before a reload may take to give its locks up. */
const HANDOVER_MILLISECONDS = 300;
/** Past this, the user's oldest files are forgotten. Unsaved edits never are. */
const MOST_BYTES = 2 ** 28;
const STORE = "files";

/** @type {IDBDatabase | undefined} */
let database;
/** @type {Set<string>} */
const claimed = new Set();
/** A spell of failures gets one warning. */
let hasFailed = false;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
function files(mode) {
  if (!database) throw new Error("its storage is switched off");
  return database.transaction(STORE, mode).objectStore(STORE);
}

/**
 * @param {string} path
 * @returns {Promise<boolean>} Whether this page has the lock, which it then holds until it closes.
 */
function claim(path) {
  claimed.add(path);
  // Only a secure page has locks.
  if (!navigator.locks) return Promise.resolve(true);
  // A request with a time limit would not do: a busy page can miss even a free lock.
  return new Promise((resolve) => {
    const hold = (/** @type {Lock | null} */ lock) => (lock ? new Promise(() => resolve(true)) : resolve(false));
    navigator.locks.request(path, { ifAvailable: true }, hold).catch(() => resolve(false));
  });
}

/** @param {string} path */
async function takeOver(path) {
  if (await claim(path)) return true;
  await new Promise((resolve) => setTimeout(resolve, HANDOVER_MILLISECONDS));
  return claim(path);
}

/** @returns {Promise<[string, Uint8Array][]>} */
export async function load() {
  /** @type {Kept[]} */
  let all;
  try {
    const opening = indexedDB.open("matgraph");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
    database = await result(opening);
    all = await result(files("readonly").getAll());
  } catch {
    // The first edit that cannot be kept will say so.
    return [];
  }
  let room = MOST_BYTES;
  const isWanted = (/** @type {Kept} */ { path, bytes }) => {
    if (path.startsWith(RECOVERY)) return takeOver(path);
    const fits = bytes.length <= room;
    if (fits) room -= bytes.length;
    else store(path);
    return fits;
  };
  const wanted = await Promise.all(all.sort((a, b) => b.time - a.time).map(isWanted));
  return all.filter((_, index) => wanted[index]).map(({ path, bytes }) => [path, bytes]);
}

/**
 * @param {string} path
 * @param {Uint8Array} [bytes] With none, the file is forgotten.
 */
export async function store(path, bytes) {
  if (path.startsWith(RECOVERY) && !claimed.has(path)) claim(path);
  try {
    const all = files("readwrite");
    if (bytes) all.put({ path, bytes, time: Date.now() });
    else all.delete(path);
    // Otherwise it would wait for this page's event loop, which a reload ends.
    all.transaction.commit();
    await new Promise((resolve, reject) => {
      all.transaction.oncomplete = resolve;
      all.transaction.onabort = () => reject(all.transaction.error);
    });
    hasFailed = false;
  } catch (error) {
    if (!hasFailed) warn(`This browser cannot keep your work over a reload, so save it. ${error}`);
    hasFailed = true;
  }
}
