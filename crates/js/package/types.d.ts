/** The samples along every axis, or along x, y and perhaps z. */
export type Size = number | readonly number[];

/** The lowest corner and then the highest, such as [x0, y0, x1, y1]. */
export type Box = readonly number[];

/** How to load a graph. */
export interface LoadOptions {
  /** The texels across a filter's buffer, in place of the graph's own number. */
  resolution?: number;
}

/** What to sample. */
export interface SampleOptions {
  /** A graph with one output needs none. */
  output?: string;
  /** Follow each sample's parts with the derivatives of each part in turn, along each axis. */
  gradient?: boolean;
  /** An array of just the right length to fill, in place of a new one. */
  out?: Float32Array;
}

/** Where a grid lies. */
export interface GridOptions extends SampleOptions {
  /** By default the unit square or cube. */
  bounds?: Box;
  /** Put the first and last samples on the bounds. */
  corners?: boolean;
}

/** What a picture shows. */
export interface View {
  /** By default the unit square. */
  bounds?: Box;
  /** Put the first and last pixels on the bounds. `"auto"` then takes exact samples. */
  corners?: boolean;
  /** Filter fine detail, take exact samples, or average N×N of them. The default is `"auto"`. */
  antialias?: "auto" | "off" | number;
  /** The plane of a volume. The default is z = 0. */
  slice?: readonly ["x" | "y" | "z", number];
}

/** How to bake. */
export interface BakeOptions extends View {
  /** The engine whose conventions the maps follow. The default, `"gltf"`, suits three.js. */
  preset?: "gltf" | "godot" | "bevy" | "unity" | "unreal";
  /** Make every mipmap down to 1×1. */
  mipmaps?: boolean;
}

/** Pixel after pixel, from the top left. */
export interface Picture<Data> {
  width: number;
  height: number;
  /** The numbers in a pixel. */
  channels: number;
  data: Data;
}

/** One map of a material. */
export interface Texture {
  /** Emission is half floats, in a `Uint16Array`. Heights and your own outputs are floats. */
  type: "uint8" | "float16" | "float32";
  /** Whether its red, green and blue are sRGB. All else is linear. */
  srgb: boolean;
  /** The picture, and then any mipmaps. */
  levels: Picture<Uint8Array | Uint16Array | Float32Array>[];
}

/** A material's maps. */
export interface TextureSet {
  /** By name, such as `albedo`, `orm` and `normal`. */
  maps: Record<string, Texture>;
  /** Whether the alpha is proven to be 1 everywhere. */
  opaque: boolean;
  /** Whether the alpha is only ever 0 or 1. */
  cutout: boolean;
}

/** A kind of shader file. */
export type Target =
  "wgsl" | "glsl" | "glsl-es" | "hlsl" | "msl" | "gdshaderinc" | "godot" | "three" | "shadertoy" | "html";

/** How to write a shader. */
export interface ShaderOptions {
  /** Goes before a library's top-level names. */
  prefix?: string;
  /** A library's outputs. The default is all. */
  outputs?: readonly string[];
  /** The place in the graph that positions are given from, which keeps them precise far out. */
  origin?: readonly [number, number, number];
}

/** A shader file. */
export interface Shader {
  text: string;
  /** For a graph with images or filters, the PNG to save beside it as `NAME_buffers.png`. */
  buffers: Uint8Array | null;
  /** What its user should know, such as the settings that the texture has frozen. */
  notes: string[];
}

/** What a live three.js material has besides a `MeshStandardMaterial`'s properties. */
export interface Controls {
  /** By their names in the graph. Colours are linear. */
  parameters: Record<string, number | number[] | { x: number } | { r: number }>;
  /** Varies the whole material. */
  seed: number;
  /** Seconds, or null to follow the clock. */
  time: number | null;
  /** Moves the vertices along their normals, by the displacement times `displacementScale`. */
  displace: boolean;
  /** In units of the material. Finer relief does not move the vertices. */
  vertexSpacing: number;
  /** Whether v runs up, as on three's own shapes. On a mesh from glTF it runs down. */
  flipY: boolean;
  /** Whether the graph lies in the world, a 2D one along x and z, so that meshes join up. */
  worldSpace: boolean;
  /** Whether each parameter that varies comes from the attribute `_name`. */
  fromVertices: boolean;
}
