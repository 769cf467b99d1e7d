// Runs each NUMBER.wgsl on NUMBER.in, and writes NUMBER.out.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, forEachJob } from "./open.js";

/**
 * Runs in the page, and gives the bits of the results.
 * @param {number} number
 */
async function compute(number) {
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  if (!device) throw new Error("there is no WebGPU adapter");
  device.pushErrorScope("validation");
  const code = await (await fetch(`/scratch/${number}.wgsl`)).text();
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  if (messages.length > 0) throw new Error(messages.map((each) => `${each.lineNum}: ${each.message}`).join("\n"));
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });

  const inputs = await (await fetch(`/scratch/${number}.in`)).arrayBuffer();
  const { STORAGE, COPY_DST, COPY_SRC, MAP_READ } = GPUBufferUsage;
  const size = inputs.byteLength / 2;
  const given = device.createBuffer({ size: 2 * size, usage: STORAGE | COPY_DST });
  const written = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
  const read = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(given, 0, inputs);

  const commands = device.createCommandEncoder();
  const pass = commands.beginComputePass();
  const entries = [given, written].map((buffer, binding) => ({ binding, resource: { buffer } }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  if (code.includes("@group(1)")) {
    const file = await (await fetch(`/scratch/${number}.rgba`)).arrayBuffer();
    const [width, height] = new Uint32Array(file, 0, 2);
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size: [width, height], format: "rgba8unorm", usage });
    device.queue.writeTexture({ texture }, file, { offset: 8, bytesPerRow: 4 * width }, [width, height]);
    const bound = [{ binding: 0, resource: texture.createView() }];
    pass.setBindGroup(1, device.createBindGroup({ layout: pipeline.getBindGroupLayout(1), entries: bound }));
  }
  pass.dispatchWorkgroups(size / 16 / 64);
  pass.end();
  commands.copyBufferToBuffer(written, 0, read, 0, size);
  device.queue.submit([commands.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await read.mapAsync(GPUMapMode.READ);
  const results = new Uint32Array(read.getMappedRange()).slice();
  device.destroy();
  return results;
}

await forEachJob(async (page, /** @type {number} */ number) => {
  writeFileSync(join(folder, `${number}.out`), await page.evaluate(compute, number));
});
