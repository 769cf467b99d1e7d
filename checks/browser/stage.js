// Runs in the page: a three.js scene like that of godot/photographer.gd.

import * as THREE from "three";

/**
 * @typedef {object} Shot
 * @property {string} name
 * @property {string} [material] An exported module. With none, `values` go to a standard material.
 * @property {object} [values] The material's properties.
 * @property {"albedo" | "normal"} [show] What to draw in place of the lit colour.
 * @property {number} [size]
 * @property {"quad" | "sphere"} [shape]
 * @property {boolean} [painted] Gives each vertex its x + ½ as red, and its y + ½ as the attribute `_wet`.
 * @property {number} [frame]
 * @property {[number, number, number]} [turn]
 * @property {[number, number, number]} [light]
 * @property {number} [ambient]
 * @property {boolean} [shadows]
 */

const SHOWN = { albedo: "diffuseColor.rgb", normal: "0.5 + 0.5 * normal" };

const renderer = new THREE.WebGLRenderer();
renderer.shadowMap.enabled = true;
renderer.setClearColor(0, 1);

/** @param {Shot} shot */
async function materialOf({ material: file, values, show }) {
  const module = file ? await import(`/scratch/${file}`) : null;
  await module?.loadBuffers();
  const Material = module?.default ?? THREE.MeshStandardMaterial;
  // A clone must keep every property.
  const material = new Material(values).clone();
  if (show) {
    const [compile, key] = [material.onBeforeCompile.bind(material), material.customProgramCacheKey()];
    material.customProgramCacheKey = () => key + show;
    material.onBeforeCompile = (/** @type {{ fragmentShader: string }} */ shader) => {
      compile(shader);
      const color = `gl_FragColor = vec4(${SHOWN[show]}, diffuseColor.a);`;
      shader.fragmentShader = shader.fragmentShader.replace("#include <opaque_fragment>", color);
    };
  }
  return material;
}

/**
 * The picture, as the data address of a PNG.
 * @param {Shot} shot
 */
export async function photograph(shot) {
  const { size = 128, frame = 1, turn = [0, 0, 0], light, ambient = 0, shadows = false } = shot;
  const geometry =
    shot.shape === "sphere" ? new THREE.SphereGeometry(0.5, 256, 128) : new THREE.PlaneGeometry(1, 1, 64, 64);
  if (shot.painted) {
    const { position } = geometry.attributes;
    const places = Array.from({ length: position.count }, (_, at) => [position.getX(at) + 0.5, position.getY(at) + 0.5]);
    geometry.setAttribute("color", new THREE.Float32BufferAttribute(places.flatMap(([x]) => [x, 0, 0]), 3));
    geometry.setAttribute("_wet", new THREE.Float32BufferAttribute(places.map(([, y]) => y), 1));
  }
  const model = new THREE.Mesh(geometry, await materialOf(shot));
  model.rotation.setFromVector3(new THREE.Vector3(...turn).multiplyScalar(Math.PI / 180));
  const scene = new THREE.Scene().add(model, new THREE.AmbientLight("white", Math.PI * ambient));
  if (light) {
    const sun = new THREE.DirectionalLight("white", Math.PI);
    sun.position.set(...light).setLength(3);
    scene.add(sun);
    if (shadows) {
      const wall = new THREE.Mesh(new THREE.PlaneGeometry(frame, frame), new THREE.MeshLambertMaterial());
      wall.position.z = -1;
      sun.castShadow = model.castShadow = wall.receiveShadow = true;
      model.customDepthMaterial = model.material.createDepthMaterial();
      scene.add(wall);
    }
  }
  const camera = new THREE.OrthographicCamera(-frame / 2, frame / 2, frame / 2, -frame / 2, 0.1, 10);
  camera.position.z = 4;
  renderer.setSize(size, size);
  renderer.render(scene, camera);
  return renderer.domElement.toDataURL();
}
