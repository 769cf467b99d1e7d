// Loads the module and the files of earlier visits, and starts the editor.

import { prepareLanes } from "./lanes.js";
import init, { start } from "./matgraph.js";
import { showStatus } from "./page.js";
import { load } from "./storage.js";

try {
  const response = await fetch(new URL("matgraph_bg.wasm", import.meta.url));
  const module = await WebAssembly.compile(await response.arrayBuffer());
  prepareLanes(module);
  const [stored] = await Promise.all([load(), init({ module_or_path: module })]);
  await start(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")), stored);
  showStatus("");
} catch (error) {
  showStatus(`The editor cannot start. It needs WebAssembly with SIMD, and WebGPU or WebGL 2.\n\n${error}`);
}
