export { GraphError, type Problem } from "./errors.js";
export { Graph } from "./graph.js";
export type * from "./types.js";
