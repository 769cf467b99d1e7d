// A web worker. Its first message is the compiled module, and each other is a request.

import { begin, panic } from "./job.js";
import init, { serve } from "./matgraph.js";

/** @type {Promise<unknown> | undefined} */
let ready;

onmessage = async ({ data }) => {
  if (!ready) {
    ready = init({ module_or_path: data });
    return;
  }
  const { number, kind, parcel, ticket } = data;
  try {
    await ready;
    begin(number, ticket);
    serve(number, kind, parcel);
    postMessage({ number });
  } catch (error) {
    // A request that cannot be read gives a string. A trap with no panic is how an allocation fails.
    if (typeof error === "string") postMessage({ number, failure: error });
    else postMessage({ crashed: panic || `it may need more memory than a browser gives (${error})` });
  }
};
