// What the scripts share. Each is run as: node SCRIPT CHROMIUM FOLDER

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

const [executablePath, scratch] = process.argv.slice(2);
const home = join(import.meta.dirname, "..");

/** The scratch folder, where the inputs are and the results go. */
export const folder = scratch;

const BLANK = `<!doctype html><link rel="icon" href="data:,">
<script type="importmap">{ "imports": { "three": "/checks/node_modules/three/build/three.module.js" } }</script>`;

/**
 * Does each job of jobs.json on a page, which starts blank and can fetch from /checks and /scratch.
 * An error in the page fails the run.
 * @template Job
 * @param {(page: import("playwright-core").Page, job: Job) => Promise<void>} work
 */
export async function forEachJob(work) {
  // SwiftShader draws the same on every machine, with or without a GPU.
  const software = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--use-webgpu-adapter=swiftshader"];
  const browser = await chromium.launch({ executablePath, args: [...software, "--enable-unsafe-webgpu"] });
  try {
    const page = await browser.newPage({ viewport: { width: 672, height: 384 }, reducedMotion: "reduce" });
    // Only to end a hang: SwiftShader takes long to compile a large shader.
    page.setDefaultTimeout(600_000);
    /** @type {string[]} */
    const errors = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("dialog", () => errors.push("a dialog opened"));
    page.on("console", (message) => {
      if (message.type() === "error" || /GL_INVALID|INVALID_/.test(message.text())) errors.push(message.text());
    });
    // WebGPU needs a secure origin, as this one is. No request leaves the browser.
    await page.route("http://localhost/**", (route) => {
      const [, root, ...rest] = new URL(route.request().url()).pathname.split("/");
      if (!root) return route.fulfill({ contentType: "text/html", body: BLANK });
      return route.fulfill({ path: join(root === "checks" ? home : folder, ...rest) });
    });
    await page.goto("http://localhost/");
    for (const job of JSON.parse(readFileSync(join(folder, "jobs.json"), "utf8"))) {
      await work(page, job).catch((error) => errors.push(String(error)));
      if (errors.length > 0) throw new Error(`${JSON.stringify(job)}:\n${errors.join("\n")}`);
    }
  } finally {
    await browser.close();
  }
}
