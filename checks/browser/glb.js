// Has three.js load each job's NAME.glb, and takes a picture NAME.png of it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, forEachJob } from "./open.js";

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {number} size
 * @property {number} frame The width that the camera sees.
 * @property {[number, number, number]} eye The direction that it looks from.
 * @property {boolean} [normals] Draws the normals that light the mesh, as the camera sees them.
 */

/** @param {Job} job */
async function draw({ name, size, frame, eye, normals }) {
  const THREE = await import("three");
  const loaders = "/checks/node_modules/three/examples/jsm/loaders";
  const { GLTFLoader } = await import(`${loaders}/GLTFLoader.js`);
  const { scene: model } = await new GLTFLoader().loadAsync(`/scratch/${name}.glb`);
  model.traverse((/** @type {import("three").Mesh} */ mesh) => {
    if (!normals || !(mesh.material instanceof THREE.MeshStandardMaterial)) return;
    const { normalMap, normalScale } = mesh.material;
    mesh.material = new THREE.MeshNormalMaterial({ normalMap, normalScale });
  });
  const sun = new THREE.DirectionalLight("white", Math.PI);
  sun.position.set(-0.6, 0.8, 0.7);
  const scene = new THREE.Scene().add(model, sun, new THREE.AmbientLight("white", 0.8));
  const camera = new THREE.OrthographicCamera(-frame / 2, frame / 2, frame / 2, -frame / 2, 0.1, 10);
  camera.position.set(...eye).setLength(4);
  camera.lookAt(0, 0, 0);
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(size, size);
  renderer.render(scene, camera);
  return renderer.domElement.toDataURL();
}

await forEachJob(async (page, /** @type {Job} */ job) => {
  const address = await page.evaluate(draw, job);
  writeFileSync(join(folder, `${job.name}.png`), address.split(",")[1], "base64");
});
