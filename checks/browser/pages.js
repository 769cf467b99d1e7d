// Opens pages from their files, and takes a picture NAME.png of each one's canvas, and NAME.page.png
// of the whole page.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { folder, forEachJob } from "./open.js";

/**
 * @typedef {object} Visit
 * @property {string} name
 * @property {string} [file] With none, the last page stays open.
 * @property {string} [heading] The text that the page's heading must have.
 * @property {Record<string, string | boolean>} [inputs] What to set, by label and in order.
 */

await forEachJob(async (page, /** @type {Visit} */ { name, file, heading, inputs = {} }) => {
  const nextFrames = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  if (file) await page.goto(pathToFileURL(join(folder, file)).href);
  if (heading && (await page.locator("h1").textContent()) !== heading) throw new Error("the heading was changed");
  for (const [label, value] of Object.entries(inputs)) {
    const input = page.getByLabel(label, { exact: true });
    await (typeof value === "boolean" ? input.setChecked(value) : input.fill(value));
  }
  await nextFrames();
  const clip = (await page.locator("canvas").boundingBox()) ?? undefined;
  await page.screenshot({ path: join(folder, `${name}.png`), clip });
  await page.screenshot({ path: join(folder, `${name}.page.png`) });
});
