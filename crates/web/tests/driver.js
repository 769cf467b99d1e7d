// Serves dist/web as any static host would, and works the editor in Chromium by what is on the screen.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
/** Far longer than anything takes; it only turns a hang into a failure. */
const PATIENCE = 240_000;
// SwiftShader draws the same on every machine, with or without a GPU.
const WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
export const WEBGPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"];

/** The site in a folder of a host, and a browser. */
export async function launch(flags = []) {
  const server = createServer(({ url }, response) => {
    const name = url.endsWith("/") ? "index.html" : basename(url);
    try {
      const bytes = readFileSync(`dist/web/${name}`);
      response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${server.address().port}/editor/`;
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: [...WEBGL, ...flags] });
  const profile = () => browser.newContext({ viewport: { width: 1600, height: 960 }, permissions: ["clipboard-read", "clipboard-write"] });
  return { address, profile, close: () => browser.close().then(() => server.close()) };
}

export class Driver {
  errors = [];

  /** Opens a page in a profile. */
  static async open(profile, address) {
    const driver = new Driver();
    const page = (driver.page = await profile.newPage());
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => driver.errors.push(String(error)));
    page.on("console", (message) => {
      // A revoked ticket is how a request is cancelled.
      const isTicket = message.location().url.startsWith("blob:");
      if ((message.type() === "error" && !isTicket) || /INVALID_/.test(message.text())) driver.errors.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().replace(/^blob:/, "").startsWith(new URL(address).origin)) driver.errors.push(`fetched ${request.url()}`);
    });
    await page.goto(address);
    await driver.started();
    return driver;
  }

  async started() {
    await this.page.waitForFunction(() => !document.querySelector("p").textContent.startsWith("Loading"));
    assert.equal(await this.page.textContent("p"), "");
    await this.until("the menus", ({ widgets }) => widgets.some(({ name }) => name === "File"));
  }

  /** What is on the screen, after enough frames for an action to be carried out and its result laid out. */
  async screen(frames = 3) {
    const text = await this.page.evaluate(async (frames) => {
      const { widgets } = await import("./matgraph.js");
      for (let frame = 0; frame < frames; frame++) {
        widgets();
        await new Promise(requestAnimationFrame);
      }
      return widgets();
    }, frames);
    assert.deepEqual(this.errors, []);
    return JSON.parse(text);
  }

  async until(what, condition) {
    for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(400)) {
      const result = condition(await this.screen());
      if (result) return result;
    }
    await this.screenshot("failure");
    assert.fail(`gave up waiting for ${what}`);
  }

  async settle() {
    // What has just come in can start more work.
    for (let round = 0; round < 2; round++) await this.until("the editor to rest", ({ busy }) => !busy);
  }

  async shows(text) {
    return (await this.screen()).widgets.some(({ name }) => name.includes(text));
  }

  async see(text) {
    return this.until(text, ({ widgets }) => widgets.find(({ name }) => name.includes(text))?.name);
  }

  /** The place at these parts of the way across and down the topmost widget with this name. */
  async spot(wanted, across = 0.5, down = 0.5) {
    const [left, top, right, bottom] = await this.until(wanted, ({ widgets }) => widgets.findLast(({ name }) => name === wanted)?.box);
    return [left + across * (right - left), top + down * (bottom - top)];
  }

  async click(...names) {
    for (const name of names) {
      await this.page.mouse.move(...(await this.spot(name)));
      await this.screen(1);
      await this.page.mouse.down();
      await this.page.mouse.up();
    }
    await this.screen();
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.screen(1);
    await this.page.mouse.down();
    for (const part of [0.2, 0.6, 1, 1]) {
      await this.screen(1);
      await this.page.mouse.move(...from.map((start, axis) => start + part * (to[axis] - start)));
    }
    await this.page.mouse.up();
    await this.screen();
  }

  async wire(output, input) {
    await this.drag(await this.spot(output), await this.spot(input));
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.screen();
  }

  /** Types into the field that has the cursor, and presses Enter. */
  async enter(text) {
    await this.page.keyboard.type(text);
    await this.screen();
    await this.press("Enter");
  }

  async set(name, text) {
    await this.click(name);
    await this.enter(text);
  }

  /** Drops files, which are given by name, in the middle of the page. */
  async drop(files) {
    const pairs = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
    await this.page.evaluate((pairs) => {
      const dataTransfer = new DataTransfer();
      pairs.forEach(([name, bytes]) => dataTransfer.items.add(new File([new Uint8Array(bytes)], name)));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, pairs);
  }

  /** The name and the bytes of the download that `action` leads to. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** A PNG of the page, or of the widget with this name. */
  async screenshot(file, name) {
    mkdirSync("target/checks/web", { recursive: true });
    const [[x, y], [right, bottom]] = name ? [await this.spot(name, 0, 0), await this.spot(name, 1, 1)] : [[], []];
    return this.page.screenshot({ path: `target/checks/web/${file}.png`, clip: name && { x, y, width: right - x, height: bottom - y } });
  }
}
