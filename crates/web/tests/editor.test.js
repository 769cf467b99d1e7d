// The site in Chromium, as a user works it. scripts/check-web runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { Driver, launch, WEBGPU } from "./driver.js";

const site = await launch();
const scratch = mkdtempSync(join(tmpdir(), "matgraph-"));
after(() => site.close().then(() => rmSync(scratch, { recursive: true })));

const graph = (nodes, albedo, more) => JSON.stringify({ matgraph: 2, nodes, outputs: { albedo }, ...more });
const plain = (color) => graph({ paint: { type: "value", value: color } }, "@paint");
const filled = (color) => `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><rect width="4" height="4" fill="${color}"/></svg>`;
const code = (text) => deflateSync(text).toString("base64url");

/** A test with an editor in a fresh profile. */
function inEditor(name, body, ending = "") {
  test(name, async (context) => {
    const profile = await site.profile();
    context.after(() => profile.close());
    await body(await Driver.open(profile, site.address + ending), profile);
  });
}

/** The colour in the middle of a view, once all is drawn. */
async function middle(editor, view) {
  await editor.settle();
  const { width, height, data } = PNG.sync.read(await editor.screenshot("view", `${view} picture`));
  const at = 4 * ((height >> 1) * width + (width >> 1));
  return [...data.subarray(at, at + 3)];
}

async function saveAs(editor, name) {
  await editor.press("Control+Shift+S");
  return editor.download(() => editor.enter(name));
}

/** Holds a downloaded set of maps to those that the program bakes from a downloaded graph. */
function assertBaked(archive, saved, size) {
  const folder = mkdtempSync(join(scratch, "bake-"));
  const [file, out] = [join(folder, saved.name), join(folder, "out")];
  writeFileSync(file, saved.bytes);
  execFileSync(process.env.MATGRAPH, ["bake", file, "--out", out, "--size", size, "--backend", "cpu"], { stdio: "pipe" });
  const files = unzipSync(archive.bytes);
  assert.deepEqual(Object.keys(files).sort(), readdirSync(out).sort());
  for (const name of readdirSync(out)) {
    const [ours, theirs] = [Buffer.from(files[name]), readFileSync(join(out, name))].map((bytes) => PNG.sync.read(bytes).data);
    assert.equal(ours.length, theirs.length);
    // WebAssembly has no fused multiply-add, so a rounding can move a sample across an edge.
    const far = ours.filter((level, at) => Math.abs(level - theirs[at]) > 1).length;
    assert.ok(far <= ours.length / 1000, `${far} levels of ${name} differ`);
  }
}

async function exportTextures(editor, size) {
  await editor.press("Control+E");
  await editor.click("size", `${size} × ${size}`);
  return editor.download(() => editor.click("Export now"));
}

inEditor("a material is built from nothing, saved, and downloaded as a texture set", async (editor) => {
  await editor.click("New material");
  const add = async (query, ...place) => {
    await editor.page.mouse.click(...(await editor.spot("Canvas", ...place)), { button: "right" });
    await editor.screen();
    await editor.enter(query);
  };
  await add("gradient", 0.05, 0.3);
  await editor.drag(await editor.spot("Output value of gradient_noise"), await editor.spot("Canvas", 0.3, 0.55));
  await editor.enter("fractal");
  await editor.set("octaves", "6");
  await add("ramp", 0.55, 0.05);
  await editor.wire("Output value of fractal", "Input value of ramp");
  await editor.wire("Output value of ramp", "Input albedo of Material");
  await editor.wire("Output value of fractal", "Input height of Material");
  await editor.settle();
  await editor.page.mouse.move(...(await editor.spot("2D picture")));
  await editor.see("value  ");
  await editor.screenshot("built");

  const saved = await saveAs(editor, "hills");
  assert.equal(saved.name, "hills.matgraph.json");
  assert.deepEqual(JSON.parse(saved.bytes).nodes.fractal, { type: "fractal", source: "@gradient_noise", octaves: 6 });
  const archive = await exportTextures(editor, 256);
  assert.equal(archive.name, "hills.zip");
  assertBaked(archive, saved, 256);

  for (const [tab, name, start] of [["export shader", "hills.gdshader", "//"], ["export mesh", "hills.glb", "glTF"]]) {
    await editor.press("Control+E");
    await editor.click(tab);
    const file = await editor.download(() => editor.click("Export now"));
    assert.deepEqual([file.name, file.bytes.toString("latin1", 0, start.length)], [name, start]);
  }
});

inEditor("an example with filters and text is shown in every pane, and exports as the program bakes it", async (editor) => {
  await editor.settle();
  await editor.screenshot("start");
  await editor.click("Panel");
  await editor.settle();
  await editor.screenshot("panel");
  await editor.click("Cost");
  await editor.see("operations a sample");
  const saved = await saveAs(editor, "panel");
  assertBaked(await exportTextures(editor, 256), saved, 256);
});

inEditor("an export that is cancelled stops, and the next one runs", async (editor) => {
  await editor.click("Bricks");
  await editor.press("Control+E");
  await editor.click("size", "8192 × 8192", "Export now", "Cancel the export");
  await editor.see("The export was cancelled");
  assert.equal((await exportTextures(editor, 128)).name, "bricks.zip");
});

inEditor("dropped images keep their own pixels, outlive a reload, and are saved inside the graph", async (editor) => {
  await editor.click("New material");
  await editor.drop({ "Logo.SVG": filled("red") });
  assert.deepEqual(await middle(editor, "2D"), [255, 0, 0]);
  await editor.wire("Output color of Logo", "Input albedo of Material");
  await editor.drop({ "Logo.SVG": filled("blue") });
  assert.deepEqual(await middle(editor, "2D"), [0, 0, 255]);

  await editor.page.reload();
  await editor.started();
  assert.deepEqual(await middle(editor, "2D"), [255, 0, 0]);
  const [red, ...others] = await middle(editor, "3D");
  assert.ok(others.every((level) => red > level + 60), `the shape is ${[red, ...others]}`);
  const saved = await saveAs(editor, "decal");
  writeFileSync(join(scratch, saved.name), saved.bytes);
  const printed = execFileSync(process.env.MATGRAPH, ["eval", join(scratch, saved.name), "--output", "albedo"], { input: "0.5 0.5\n" });
  assert.deepEqual(printed.toString().trim().split(/\s+/).map((part) => Math.round(1e4 * part) / 1e4), [1, 0, 0]);

  // With nothing unsaved, the next visit starts afresh.
  await editor.page.reload();
  await editor.started();
  await editor.click("decal.matgraph.json");
  assert.deepEqual(await middle(editor, "2D"), [255, 0, 0]);
});

inEditor("a graph is picked along with its image, and a broken one is refused with its place", async (editor) => {
  const pick = async (files) => {
    const [chooser] = await Promise.all([editor.page.waitForEvent("filechooser"), editor.press("Control+O")]);
    await chooser.setFiles(Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })));
  };
  await pick({ "bad.json": '{ "matgraph": 2,\n  "nodes": [}' });
  await editor.see("The file cannot be opened");
  assert.match(await editor.see("bad.json"), /line 2, column 13/);
  await editor.click("OK");
  await pick({ "a.matgraph.json": "\ufeff" + graph({ logo: { type: "image", file: "logo.svg" } }, "@logo"), "logo.svg": filled("lime") });
  await editor.see("Node logo");
  assert.deepEqual(await middle(editor, "2D"), [0, 255, 0]);
});

inEditor("a link holds the graph with its image, and opens beside unsaved work", async (editor) => {
  assert.deepEqual(await middle(editor, "2D"), [0, 0, 255]);
  await editor.drop({ "logo.svg": filled("red") });
  await editor.wire("Output color of logo", "Input albedo of Material");
  await editor.click("File", "Copy a link to the graph");
  const link = await editor.page.evaluate(() => navigator.clipboard.readText());

  const profile = await site.profile();
  const other = await Driver.open(profile, `${site.address}#graph=${code(plain("#00ff00"))}`);
  await other.see("Node paint");
  await other.page.goto(link);
  await other.see("Node logo");
  assert.deepEqual(await middle(other, "2D"), [255, 0, 0]);
  await other.click("View", "Next tab");
  assert.deepEqual(await middle(other, "2D"), [0, 255, 0]);
  await profile.close();
}, `#graph=${code(plain("#0000ff"))}`);

inEditor("a link that is damaged or too large gets a message, and the work stays", async (editor) => {
  const whole = code(plain("#ff0000"));
  for (const [bad, message] of [
    [whole.slice(0, -9), "damaged or cut short"],
    [whole.slice(0, 20) + (whole[20] === "A" ? "B" : "A") + whole.slice(21), "damaged or cut short"],
    ["%3Cb%3E", "damaged or cut short"],
    ["", "damaged or cut short"],
    [code(" ".repeat(100 << 20)), "over the limit of 8 MiB"],
    ["A".repeat(1_000_001), "over the limit of 1000000 characters"],
    [code('{ "matgraph": 99 }'), "99"],
  ]) {
    await editor.page.evaluate((bad) => (location.hash = `graph=${bad}`), bad);
    await editor.see(message);
    await editor.click("OK");
  }
  assert.deepEqual(await middle(editor, "2D"), [0, 0, 255]);
}, `#graph=${code(plain("#0000ff"))}`);

inEditor("unsaved work belongs to one page, until that closes", async (first, profile) => {
  await first.settle();
  const second = await Driver.open(profile, site.address);
  assert.ok(await second.shows("New material"));
  await first.page.close();
  await second.page.reload();
  await second.started();
  assert.deepEqual(await middle(second, "2D"), [0, 0, 255]);
}, `#graph=${code(plain("#0000ff"))}`);

test("the page is drawn by WebGPU where there is one, and else by WebGL 2", async (context) => {
  const withWebGpu = await launch(WEBGPU);
  context.after(withWebGpu.close);
  for (const [{ profile, address }, kind] of [[withWebGpu, "webgpu"], [site, "webgl2"]]) {
    const editor = await Driver.open(await profile(), `${address}#graph=${code(plain("#0000ff"))}`);
    assert.ok(await editor.page.evaluate((kind) => document.querySelector("canvas").getContext(kind) !== null, kind), kind);
    assert.deepEqual(await middle(editor, "2D"), [0, 0, 255], kind);
    await editor.page.context().close();
  }
});
