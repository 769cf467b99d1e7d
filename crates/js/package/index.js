export { GraphError } from "./errors.js";
export { Graph } from "./graph.js";
