// Has three.js load each job's NAME.ktx2, and draws it, times a gain, to NAME.png.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, forEachJob } from "./open.js";

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {[number, number]} size
 * @property {number} gain
 */

/** @param {Job} job */
async function draw({ name, size, gain }) {
  const THREE = await import("three");
  const loaders = "/checks/node_modules/three/examples/jsm/loaders";
  const { KTX2Loader } = await import(`${loaders}/KTX2Loader.js`);
  const renderer = new THREE.WebGLRenderer();
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  renderer.setSize(...size);
  const map = await new KTX2Loader().detectSupport(renderer).loadAsync(`/scratch/${name}.ktx2`);
  const material = new THREE.MeshBasicMaterial({ map, color: new THREE.Color(gain, gain, gain), side: THREE.DoubleSide });
  // The file's first row is its top, so y runs down.
  const camera = new THREE.OrthographicCamera(-0.5, 0.5, -0.5, 0.5, -1, 1);
  renderer.render(new THREE.Mesh(new THREE.PlaneGeometry(), material), camera);
  return renderer.domElement.toDataURL();
}

await forEachJob(async (page, /** @type {Job} */ job) => {
  const address = await page.evaluate(draw, job);
  writeFileSync(join(folder, `${job.name}.png`), address.split(",")[1], "base64");
});
