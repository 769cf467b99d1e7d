/**
 * @typedef {object} Problem One thing wrong with a graph.
 * @property {"error" | "warning"} severity
 * @property {string} message Its place, what is wrong, and how to put it right.
 * @property {string[]} path The keys that lead to it in the file, such as `nodes`, `hills`, `octaves`.
 * @property {string | null} node
 * @property {number | null} line From 1. A graph that was given as an object has no lines.
 * @property {number | null} column
 */

/** A graph has errors, or lacks the output or variant that was asked for. */
export class GraphError extends Error {
  name = "GraphError";

  /**
   * @param {string} message
   * @param {Problem[]} problems
   */
  constructor(message, problems) {
    super(message);
    /** Each error, with its place. */
    this.problems = problems;
  }
}
