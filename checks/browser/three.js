// Takes a picture NAME.png of each shot. stage.js says what a shot holds.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, forEachJob } from "./open.js";

await forEachJob(async (page, /** @type {import("./stage.js").Shot} */ shot) => {
  const address = await page.evaluate(
    async ({ stage, shot }) => (await import(stage)).photograph(shot),
    { stage: "/checks/browser/stage.js", shot },
  );
  writeFileSync(join(folder, `${shot.name}.png`), Buffer.from(address.split(",")[1], "base64"));
});
