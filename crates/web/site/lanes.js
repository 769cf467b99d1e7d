// The page's side of the web workers. Each lane is one, and starts when it is first needed.

/**
 * @typedef {object} Running
 * @property {string} lane
 * @property {string} ticket See job.js.
 * @property {(bytes: Uint8Array) => void} onReply
 * @property {(failure?: string) => void} end
 */

/** @type {WebAssembly.Module} */
let module;
/** @type {Map<string, Worker>} */
const lanes = new Map();
/** @type {Map<number, Running>} By the number of their task. */
const running = new Map();

/** @param {WebAssembly.Module} compiled */
export function prepareLanes(compiled) {
  module = compiled;
}

/** @param {string} lane */
export function isStarted(lane) {
  return lanes.has(lane);
}

/** @param {string} lane */
function startLane(lane) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: lane });
  // After a trap the module's memory is not to be trusted, so the next request starts a new worker.
  const crash = (/** @type {string} */ cause) => {
    worker.terminate();
    lanes.delete(lane);
    running.forEach((job) => job.lane === lane && job.end(cause));
  };
  worker.onerror = (event) => crash(event.message ?? "a web worker cannot start");
  worker.onmessage = ({ data: { number, reply, failure, crashed } }) => {
    if (crashed) crash(crashed);
    else if (reply) running.get(number)?.onReply(reply);
    else running.get(number)?.end(failure);
  };
  worker.postMessage(module);
  lanes.set(lane, worker);
  return worker;
}

/**
 * @param {string} lane
 * @param {number} number
 * @param {string} kind
 * @param {Uint8Array} parcel
 * @param {(bytes: Uint8Array) => void} onReply
 * @returns {Promise<void>}
 */
export function run(lane, number, kind, parcel, onReply) {
  return new Promise((resolve, reject) => {
    const ticket = URL.createObjectURL(new Blob());
    const end = (/** @type {string | undefined} */ failure) => {
      cancel(number);
      running.delete(number);
      if (failure) reject(failure);
      else resolve();
    };
    running.set(number, { lane, ticket, onReply, end });
    (lanes.get(lane) ?? startLane(lane)).postMessage({ number, kind, parcel, ticket }, [parcel.buffer]);
  });
}

/** @param {number} number */
export function cancel(number) {
  URL.revokeObjectURL(running.get(number)?.ticket ?? "");
}

/**
 * @param {string} lane
 * @param {number} number
 */
export function forget(lane, number) {
  lanes.get(lane)?.postMessage({ number, parcel: new Uint8Array() });
}
