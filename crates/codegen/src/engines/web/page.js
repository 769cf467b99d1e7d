import { graph } from "./description.js";

/** Segments along a tile's edge. */
const SEGMENTS = 256;

const canvas = document.getElementsByTagName("canvas")[0];
const panel = document.getElementsByTagName("aside")[0];
const caption = document.getElementsByTagName("p")[0];

const view = {
  isSphere: graph.isVolume,
  displace: graph.isDisplaced,
  isPlaying: graph.time !== null && !matchMedia("(prefers-reduced-motion: reduce)").matches,
  time: graph.time ?? 0,
  seed: graph.seed ?? 0,
  turn: [0, 0],
  zoom: 1,
  /** Whether the canvas no longer shows these settings. */
  isStale: true,
};

/**
 * Adds a labelled input to the panel.
 * @param {string} name
 * @param {Record<string, string | boolean>} properties
 * @param {(input: HTMLInputElement) => void} onInput
 */
function addInput(name, properties, onInput) {
  const input = document.createElement("input");
  Object.assign(input, { ariaLabel: name }, properties);
  input.addEventListener("input", () => {
    onInput(input);
    view.isStale = true;
  });
  panel.appendChild(document.createElement("label")).append(name, input);
  return input;
}

/** @param {(typeof graph.controls)[number]} control */
function addControl({ name, value, shown, isColor, min, max, note }) {
  if (isColor) {
    const bytes = shown.slice(0, 3).map((part) => Math.round(255 * Math.min(Math.max(part, 0), 1)));
    const hex = `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    addInput(name, { type: "color", value: hex, title: note }, (input) => {
      for (const part of [0, 1, 2]) {
        const encoded = parseInt(input.value.slice(1 + 2 * part, 3 + 2 * part), 16) / 255;
        value[part] = encoded < 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
      }
    });
  }
  for (let part = isColor ? 3 : 0; part < value.length; part++) {
    const readout = document.createElement("output");
    const show = () => (readout.value = String(Number(value[part].toPrecision(3))));
    const range = { min: String(min), max: String(isColor ? 1 : max), step: "any" };
    const properties = { type: "range", ...range, value: String(value[part]), title: note };
    addInput(value.length > 1 ? `${name} ${"xyzw"[part]}` : name, properties, (input) => {
      value[part] = input.valueAsNumber;
      show();
    }).before(readout);
    show();
  }
}

function fillPanel() {
  document.title = document.getElementsByTagName("h1")[0].textContent = graph.name || "Material";
  caption.textContent = graph.note;
  graph.controls.forEach(addControl);
  if (graph.seed !== null) {
    const properties = { type: "number", min: "0", value: String(view.seed) };
    addInput("Seed", properties, (input) => (view.seed = input.valueAsNumber >>> 0));
  }
  /** @type {[string, "isSphere" | "displace" | "isPlaying", boolean][]} */
  const switches = [
    ["Sphere", "isSphere", true],
    ["Displace", "displace", graph.isDisplaced],
    ["Play", "isPlaying", graph.time !== null],
  ];
  for (const [name, key] of switches.filter(([, , applies]) => applies)) {
    addInput(name, { type: "checkbox", checked: view[key] }, (input) => (view[key] = input.checked));
  }
}

function followPointer() {
  let last = [0, 0];
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = [event.clientX, event.clientY];
  });
  canvas.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    view.turn = [view.turn[0] - 0.4 * (clientX - last[0]), view.turn[1] + 0.4 * (clientY - last[1])];
    last = [clientX, clientY];
    view.isStale = true;
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    view.zoom = Math.min(Math.max(view.zoom * Math.exp(-0.001 * event.deltaY), 0.3), 30);
    view.isStale = true;
  });
}

/** @param {WebGL2RenderingContext} gl */
function link(gl) {
  const program = gl.createProgram();
  /** @type {[number, string][]} */
  const stages = [[gl.VERTEX_SHADER, "#define VERTEX_STAGE"], [gl.FRAGMENT_SHADER, ""]];
  let log = "";
  for (const [stage, definition] of stages) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, `#version 300 es\n${definition}${graph.shaders.library}${graph.shaders.stages}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    log += gl.getShaderInfoLog(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(`The shader did not compile. ${log}${gl.getProgramInfoLog(program)}`);
  }
  return program;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLProgram} program
 */
function draw(gl, program) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const at = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
  const [columns, size] = [SEGMENTS * (view.isSphere ? 2 : 1), view.zoom * Math.min(width, height)];

  gl.useProgram(program);
  const setters = [gl.uniform1fv, gl.uniform2fv, gl.uniform3fv, gl.uniform4fv];
  for (const { field, value } of graph.controls) {
    setters[value.length - 1].call(gl, at(`parameters.${field}`), value);
  }
  gl.uniform1ui(at("parameters.seed"), view.seed);
  // Wrapping before the time becomes a 32-bit float keeps a loop smooth for days.
  gl.uniform1f(at("time"), view.time % (graph.loop ?? Infinity));
  gl.uniform1i(at("is_sphere"), Number(view.isSphere));
  gl.uniform1i(at("displace"), Number(view.displace));
  gl.uniform2fv(at("turn"), view.turn);
  gl.uniform2f(at("stretch"), size / width, size / height);
  gl.uniform2f(at("segments"), columns, SEGMENTS);

  gl.viewport(0, 0, width, height);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 2 * (columns + 1), SEGMENTS);
}

/**
 * Binds the texture that holds the graph's images and filters. Its bytes must arrive as they are.
 * @param {WebGL2RenderingContext} gl
 * @param {string} url
 */
async function bindBuffers(gl, url) {
  const file = await (await fetch(url)).blob();
  const image = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  if (Math.max(image.width, image.height) > gl.getParameter(gl.MAX_TEXTURE_SIZE)) {
    throw new Error("The material's texture is too large for this device.");
  }
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
}

async function start() {
  const gl = canvas.getContext("webgl2");
  if (!gl) throw new Error("This browser does not offer WebGL 2.");
  const program = link(gl);
  if (graph.buffers) await bindBuffers(gl, graph.buffers);
  let before = NaN;
  /** @param {number} now */
  const frame = (now) => {
    if (view.isPlaying) view.time += (now - before) / 1000 || 0;
    if (view.isPlaying || view.isStale) draw(gl, program);
    view.isStale = false;
    before = now;
    requestAnimationFrame(frame);
  };
  new ResizeObserver(() => (view.isStale = true)).observe(canvas);
  requestAnimationFrame(frame);
}

fillPanel();
followPointer();
try {
  await start();
} catch (error) {
  caption.textContent = String(error);
  throw error;
}
