// Prints each error and warning that Khronos's validator finds: node validate-gltf.js FILE...

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const validator = createRequire(import.meta.url)("gltf-validator");
const WARNING = 1;

for (const path of process.argv.slice(2)) {
  const externalResourceFunction = (/** @type {string} */ uri) => readFile(join(dirname(path), decodeURIComponent(uri)));
  const report = await validator.validateBytes(await readFile(path), { externalResourceFunction, maxIssues: 0 });
  for (const { severity, pointer, message } of report.issues.messages) {
    if (severity <= WARNING) console.log(`${path} ${pointer}: ${message}`);
  }
}
