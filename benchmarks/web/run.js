// Times the editor in Chromium: from an edit to each view's first picture, and the page's longest task meanwhile.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Driver, launch } from "../../crates/web/tests/driver.js";

const EDITS = 9;

/** Runs in the page, and notes when each lane is asked for a picture after a key press, and when it first replies. */
function watch() {
  globalThis.timing = { start: 0, first: {}, longest: 0 };
  addEventListener("keydown", () => (globalThis.timing = { start: performance.now(), first: {}, longest: 0 }), true);
  globalThis.Worker = class extends Worker {
    constructor(address, options) {
      super(address, options);
      this.addEventListener("message", ({ data }) => {
        const { start, first } = globalThis.timing;
        if (data.reply && this.asked > start) first[options.name] ??= { asked: this.asked - start, replied: performance.now() - start };
      });
    }

    postMessage(...message) {
      this.asked = performance.now();
      super.postMessage(...message);
    }
  };
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (frame) =>
    request((time) => {
      const start = performance.now();
      frame(time);
      globalThis.timing.longest = Math.max(globalThis.timing.longest, performance.now() - start);
    });
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1].toFixed(0);
const site = await launch();
console.log("graph | 2D asked, ms | 2D, ms | 3D asked, ms | 3D, ms | longest frame, ms");
for (const path of process.argv.slice(2)) {
  const profile = await site.profile();
  await profile.addInitScript(watch);
  const editor = await Driver.open(profile, site.address);
  await editor.drop({ [basename(path)]: readFileSync(path) });
  await editor.set("seed", "77");
  await editor.settle();
  const all = [];
  for (let edit = 0; edit < EDITS; edit++) {
    // A new seed changes every node. Each edit but the first interrupts the sharpening of the last.
    await editor.page.keyboard.press(edit % 2 ? "Control+Y" : "Control+Z");
    await editor.page.waitForFunction(() => ["2D view", "3D view"].every((lane) => lane in globalThis.timing.first), null, { polling: 200 });
    await sleep(1000);
    all.push(await editor.page.evaluate(() => globalThis.timing));
  }
  const views = ["2D view", "3D view"].flatMap((lane) =>
    ["asked", "replied"].map((when) => median(all.map(({ first }) => first[lane][when]))),
  );
  console.log([basename(path), ...views, Math.max(...all.map(({ longest }) => longest)).toFixed(0)].join(" | "));
  await profile.close();
}
await site.close();
