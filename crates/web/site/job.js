// What a task in a web worker calls while it runs.
//
// A busy worker gets no messages, and shares no memory with the page. So each request comes with a ticket, the
// address of an empty blob, which the page revokes to cancel it and which the worker can fetch without yielding.

/** The least time between two looks at the ticket, each of which takes about a millisecond. */
const INTERVAL_MILLISECONDS = 10;

let job = { number: 0, ticket: "", isStale: false, lookedAt: 0 };
/** @type {Int32Array | undefined} Nothing ever wakes a wait on it. */
let bed;
/** The message of the panic that comes before a trap. */
export let panic = "";

/**
 * @param {number} number
 * @param {string} ticket
 */
export function begin(number, ticket) {
  job = { number, ticket, isStale: false, lookedAt: performance.now() };
}

export function isStale() {
  if (!job.isStale && performance.now() >= job.lookedAt + INTERVAL_MILLISECONDS) {
    const request = new XMLHttpRequest();
    try {
      request.open("GET", job.ticket, false);
      request.send();
    } catch {
      job.isStale = true;
    }
    job.lookedAt = performance.now();
  }
  return job.isStale;
}

/** @param {number} milliseconds */
export function rest(milliseconds) {
  // Any page may have shared memory in this form, as long as it is not shared.
  bed ??= new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
  const end = performance.now() + milliseconds;
  while (!isStale() && performance.now() < end) {
    Atomics.wait(bed, 0, 0, Math.min(INTERVAL_MILLISECONDS, end - performance.now()));
  }
  return !job.isStale;
}

/** @param {Uint8Array} bytes */
export function reply(bytes) {
  postMessage({ number: job.number, reply: bytes }, { transfer: [bytes.buffer] });
}

/** @param {string} message */
export function notePanic(message) {
  panic = message;
}
