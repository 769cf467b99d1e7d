// Times fBm on a grid by matgraph, fastnoise-lite and simplex-noise, each into an array that it is given.
//
// Each figure is the best of some repeats, in the process's CPU time. The sides take turns, so that
// a change in the machine's load falls on all alike.

import FastNoiseLite from "fastnoise-lite";
import { Graph } from "matgraph";
import { createNoise2D } from "simplex-noise";

const [CELLS, OCTAVES, REPEATS] = [8, 5, 12];

/** @param {string} type */
async function matgraph(type) {
  const nodes = { noise: { type, frequency: CELLS }, layers: { type: "fractal", source: "@noise", octaves: OCTAVES } };
  const graph = await Graph.from({ matgraph: 2, domain: "plane", nodes, outputs: { height: "@layers" } });
  return (/** @type {number} */ side, /** @type {Float32Array} */ out) => graph.grid(side, { out });
}

/** @param {string} type */
function fastNoiseLite(type) {
  const noise = new FastNoiseLite(1);
  noise.SetNoiseType(FastNoiseLite.NoiseType[type]);
  noise.SetFractalType(FastNoiseLite.FractalType.FBm);
  noise.SetFractalOctaves(OCTAVES);
  noise.SetFrequency(CELLS);
  return (/** @type {number} */ side, /** @type {Float32Array} */ out) => {
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) out[y * side + x] = noise.GetNoise((x + 0.5) / side, (y + 0.5) / side);
    }
  };
}

function simplexNoise() {
  const noise = createNoise2D();
  return (/** @type {number} */ side, /** @type {Float32Array} */ out) => {
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        let sum = 0;
        for (let octave = 0, scale = CELLS / side, weight = 1; octave < OCTAVES; octave++, scale *= 2, weight /= 2) {
          sum += weight * noise((x + 0.5) * scale, (y + 0.5) * scale);
        }
        out[y * side + x] = sum;
      }
    }
  };
}

const fillers = Object.entries({
  "matgraph, gradient": await matgraph("gradient_noise"),
  "fastnoise-lite, Perlin": fastNoiseLite("Perlin"),
  "matgraph, simplex": await matgraph("simplex_noise"),
  "fastnoise-lite, OpenSimplex2": fastNoiseLite("OpenSimplex2"),
  "simplex-noise": simplexNoise(),
});

console.log(`Millions of samples a second, of ${OCTAVES} octaves, in Node.js ${process.version}\n`);
console.log(`| grid | ${fillers.map(([name]) => name).join(" | ")} |\n${"|---".repeat(fillers.length + 1)}|`);
for (const side of [1024, 256]) {
  const [out, best] = [new Float32Array(side * side), fillers.map(() => Infinity)];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    fillers.forEach(([, fill], index) => {
      const start = process.cpuUsage();
      fill(side, out);
      const { user, system } = process.cpuUsage(start);
      best[index] = Math.min(best[index], user + system);
    });
  }
  console.log(`| ${side}² | ${best.map((microseconds) => (out.length / microseconds).toFixed(1)).join(" | ")} |`);
}
