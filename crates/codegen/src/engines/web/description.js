/**
 * @typedef {object} Control One of the graph's parameters.
 * @property {string} name Its name in the graph.
 * @property {string} field Its name in the shader.
 * @property {number[]} value Its default. A colour's is linear.
 * @property {number[]} shown The same, but with a colour in sRGB.
 * @property {boolean} isColor
 * @property {boolean} varies Whether vertices may give it.
 * @property {number} min
 * @property {number} max
 * @property {string} note
 *
 * @typedef {object} Description
 * @property {string} name
 * @property {string} note
 * @property {boolean} isVolume
 * @property {boolean} isTransparent
 * @property {boolean} isDisplaced
 * @property {number | null} seed Null if nothing depends on it.
 * @property {number | null} time The seconds to start at; null if nothing moves.
 * @property {number | null} loop The seconds after which the animation repeats.
 * @property {string[]} geometry What it reads of the surface.
 * @property {Control[]} controls
 * @property {Record<string, string>} shaders
 * @property {string | null} buffers The texture that the shaders read: its URL, or the end of its name.
 */

/** @type {Description} */
export const graph = Object.create(null); // Each export writes its own graph here.
