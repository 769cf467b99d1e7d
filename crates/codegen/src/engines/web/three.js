//
//   import GraphMaterial from "./this-file.js";
//   const material = new GraphMaterial();
//   mesh.material = material;
//   mesh.customDepthMaterial = material.createDepthMaterial(); // for displaced shadows
//
// It is a MeshStandardMaterial for WebGLRenderer, and animates by itself.

import { MeshDepthMaterial, MeshStandardMaterial, NearestFilter, TextureLoader, Vector3 } from "three";
import { graph } from "./description.js";

/** The parameters that vertices may give, each with its type and the name that it is passed on by. */
const VARYING = graph.controls
  .filter(({ varies }) => varies)
  .map(({ field, value }, index) => ({ field, type: value.length === 1 ? "float" : `vec${value.length}`, name: `graphVarying${index}` }));

const HAS_COLOR = graph.geometry.includes("color");

const DECLARATIONS = `${graph.shaders.library}
uniform Parameters graphParameters;
uniform float graphTime;
uniform vec3 graphRepeat;
uniform vec3 graphOffset;
uniform bool graphFlipY;
uniform float graphDisplacement;
uniform float graphVertexSpacing;
uniform float graphGlow;
varying POSITION graphPosition;
uniform bool graphWorldSpace;
uniform bool graphFromVertices;
varying vec3 graphNormal;
varying vec3 graphPlace;
varying vec4 graphColor;
${VARYING.map(({ type, name }) => `varying ${type} ${name};`).join("\n")}

Parameters graphParametersHere() {
  Parameters here = graphParameters;
  ON_SURFACE(here, graphPlace, normalize(graphNormal), graphColor)
  ${VARYING.map(({ field, name }) => `if (graphFromVertices) here.${field} = ${name};`).join("\n")}
  return here;
}
`;

/** What follows each of three's chunks in the vertex shader. */
const VERTEX = {
  common: `${DECLARATIONS}
    ${VARYING.map(({ type, field }) => `attribute ${type} _${field};`).join("\n")}
    #if ${Number(HAS_COLOR)} && !defined(USE_COLOR) && !defined(USE_COLOR_ALPHA)
      attribute vec4 color;
    #endif`,
  begin_vertex: `
    mat4 graphToWorld = modelMatrix;
    #ifdef USE_INSTANCING
      graphToWorld *= instanceMatrix;
    #endif
    graphPlace = (graphToWorld * vec4(position, 1.0)).xyz;
    graphNormal = normalize(normal * inverse(mat3(graphToWorld)));
    #ifdef VOLUME
      graphPosition = (graphWorldSpace ? graphPlace : position) * graphRepeat + graphOffset;
      graphNormal = graphWorldSpace ? graphNormal : normalize(normal);
    #else
      graphPosition = graphWorldSpace ? graphPlace.xz : vec2(uv.x, graphFlipY ? 1.0 - uv.y : uv.y);
      graphPosition = graphPosition * graphRepeat.xy + graphOffset.xy;
    #endif
    graphColor = vec4(1.0);
    #if ${Number(HAS_COLOR)} && defined(USE_COLOR) && !defined(USE_COLOR_ALPHA)
      graphColor.rgb = color.rgb;
    #elif ${Number(HAS_COLOR)}
      graphColor = color;
    #endif
    ${VARYING.map(({ field, name }) => `${name} = _${field};`).join("\n")}
    if (graphDisplacement != 0.0) {
      transformed += normalize(normal) * graphDisplacement * displacement_at(
        PLACE(graphPosition, graphNormal), graphTime, POSITION(graphVertexSpacing), graphParametersHere());
    }`,
};

/** What follows each of three's chunks in the fragment shader. */
const FRAGMENT = {
  common: DECLARATIONS,
  map_fragment: `
    POSITION graphAcross = dFdx(graphPosition), graphUp = dFdy(graphPosition);
    Material graph = material_at(PLACE(graphPosition, normalize(graphNormal)), graphTime,
      sqrt(graphAcross * graphAcross + graphUp * graphUp), graphParametersHere());
    diffuseColor *= saturate(vec4(graph.albedo, graph.opacity));`,
  metalnessmap_fragment: `
    roughnessFactor *= saturate(graph.roughness);
    metalnessFactor *= saturate(graph.metallic);`,
  // Screen derivatives carry the normal's lean from the graph's space into the view's. That needs
  // no tangents, and holds under instancing, skinning and mirrored UVs.
  normal_fragment_maps: `{
    #ifdef VOLUME
      float upright = dot(graph.normal, normalize(graphNormal));
      vec3 lean = graph.normal - upright * normalize(graphNormal);
    #else
      float upright = graph.normal.z;
      vec2 lean = vec2(graph.normal.x, -graph.normal.y);
    #endif
    vec3 across = -dFdx(vViewPosition), up = -dFdy(vViewPosition);
    vec3 way = dot(lean, graphAcross) * cross(up, normal) + dot(lean, graphUp) * cross(normal, across);
    way *= sign(dot(across, cross(up, normal))) * faceDirection / max(length(way), 1e-30);
    normal = normalize((upright + 1e-6) * normal + length(lean) * way);
  }`,
  emissivemap_fragment: "totalEmissiveRadiance += graphGlow * max(graph.emission, 0.0);",
  aomap_fragment: `
    reflectedLight.indirectDiffuse *= saturate(graph.ao);
    reflectedLight.indirectSpecular *= computeSpecularOcclusion(
      saturate(dot(normal, geometryViewDir)), saturate(graph.ao), material.roughness);`,
};

/**
 * @param {string} shader
 * @param {Record<string, string>} additions
 */
function extend(shader, additions) {
  return Object.entries(additions).reduce((text, [chunk, addition]) => {
    const anchor = `#include <${chunk}>`;
    if (!text.includes(anchor)) throw new Error(`this version of three.js has no ${anchor}`);
    return text.replace(anchor, () => `${anchor}\n${addition}`);
  }, shader);
}

/** @type {import("three").Texture | null} */
let buffers = null;

/**
 * Loads the texture that holds the graph's images and filters, if it has any. The first material does
 * this by itself, from beside this file. Await it to know when they can be drawn.
 * @param {string} [url]
 */
export async function loadBuffers(url = import.meta.url.replace(/(\.[^./]*)?([?#].*)?$/, graph.buffers ?? "")) {
  if (!graph.buffers) return;
  await new Promise((resolve, reject) => {
    buffers = new TextureLoader().load(url, resolve, undefined, () => reject(new Error(`cannot load ${url}`)));
    Object.assign(buffers, { flipY: false, generateMipmaps: false, minFilter: NearestFilter });
  });
}

/** @typedef {number | number[] | { x: number } | { r: number }} Value Colours are linear. */

/** @returns {Record<string, Value>} */
function defaultParameters() {
  return Object.fromEntries(
    graph.controls.map(({ name, value }) => [name, value.length === 1 ? value[0] : [...value]]),
  );
}

/** The graph as a lit material. Any of its properties can change without a new compile. */
export default class GraphMaterial extends MeshStandardMaterial {
  /** The graph's parameters, by their names in the graph. */
  parameters = defaultParameters();
  /** Varies the whole material. */
  seed = graph.seed ?? 0;
  /** @type {number | null} Seconds, or null to follow the clock. */
  time = null;
  /** Moves the vertices along their normals, by the displacement times `displacementScale`. */
  displace = graph.isDisplaced;
  /** In units of the material. Finer relief does not move the vertices. */
  vertexSpacing = 0.004;
  /** Multiplies the UVs or, for a volume, the object's position. */
  repeat = new Vector3(1, 1, 1);
  /** Is added after `repeat`. */
  offset = new Vector3();
  /** Whether v runs up, as on three's own shapes. On a mesh from glTF it runs down. */
  flipY = true;
  /** Whether the graph lies in the world, a 2D one along x and z, so that meshes join up. */
  worldSpace = false;
  /** Whether each parameter that varies comes from the attribute `_name`, as glTF's custom ones are called. */
  fromVertices = false;
  /** What a mesh with no colours has. */
  defaultAttributeValues = { color: [1, 1, 1, 1] };

  /** @param {Partial<GraphMaterial>} [values] Any of the properties. */
  constructor(values = {}) {
    // These multiply the graph's own.
    super({ roughness: 1, metalness: 1, transparent: graph.isTransparent });
    this.setValues(values);
    this.parameters = { ...defaultParameters(), ...values.parameters };
    if (!buffers) loadBuffers();
  }

  /** @param {import("three").WebGLProgramParametersWithUniforms} shader */
  onBeforeCompile(shader) {
    this.#place(shader);
    shader.fragmentShader = extend(shader.fragmentShader, FRAGMENT);
  }

  customProgramCacheKey() {
    return graph.shaders.library;
  }

  /** A material for `mesh.customDepthMaterial`, so that shadows follow the displacement. */
  createDepthMaterial() {
    const depth = new MeshDepthMaterial();
    depth.onBeforeCompile = (shader) => this.#place(shader);
    depth.customProgramCacheKey = this.customProgramCacheKey;
    return depth;
  }

  /** @param {GraphMaterial} source */
  copy(source) {
    const { seed, time, displace, vertexSpacing, flipY, worldSpace, fromVertices } = source;
    Object.assign(super.copy(source), { seed, time, displace, vertexSpacing, flipY, worldSpace, fromVertices });
    this.parameters = structuredClone(source.parameters);
    this.repeat.copy(source.repeat);
    this.offset.copy(source.offset);
    return this;
  }

  /** @param {import("three").WebGLProgramParametersWithUniforms} shader */
  #place(shader) {
    shader.vertexShader = extend(shader.vertexShader, VERTEX);
    const readers = {
      graphParameters: () => ({
        ...Object.fromEntries(graph.controls.map(({ name, field }) => [field, this.parameters[name]])),
        ...Object.fromEntries(graph.geometry.map((name) => [`geometry_${name}`, name === "color" ? [0, 0, 0, 0] : [0, 0, 0]])),
        seed: this.seed,
      }),
      // Wrapping before the time becomes a 32-bit float keeps a loop smooth for days.
      graphTime: () => (this.time ?? (graph.time ?? 0) + performance.now() / 1000) % (graph.loop ?? Infinity),
      buffers: () => buffers,
      graphRepeat: () => this.repeat,
      graphOffset: () => this.offset,
      graphWorldSpace: () => this.worldSpace,
      graphFromVertices: () => this.fromVertices,
      graphFlipY: () => this.flipY,
      graphDisplacement: () => (this.displace ? this.displacementScale : 0),
      graphVertexSpacing: () => this.vertexSpacing,
      graphGlow: () => this.emissiveIntensity,
    };
    for (const [name, get] of Object.entries(readers)) {
      shader.uniforms[name] = Object.defineProperty({ value: null }, "value", { get });
    }
  }
}
