// node convert-logits.cjs MODEL.gguf FOLDER: our side of convert_reference.py, in a process that may load the addon.
const { readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { loadAddon } = require("../../dist/engine/addon");

const [path, folder] = process.argv.slice(2);
const { Model } = loadAddon();
const model = new Model(path, {
  threads: 1,
  encoder: false,
  contextTokens: 512,
  batchTokens: 512,
  sequences: 1,
});

const ids = JSON.parse(readFileSync(join(folder, "texts.json"), "utf8")).map((text) => model.tokenize(text));
// A batch gives one row of logits for each sequence, so the tokens go in one at a time.
const zero = Int32Array.of(0);
const logits = [...ids[0]].map((id, at) =>
  model.decode(Int32Array.of(id), Int32Array.of(at), zero, zero)[0].slice(),
);

writeFileSync(
  join(folder, "ours.json"),
  JSON.stringify({ ids: ids.map((list) => [...list]), endToken: model.endToken }),
);
writeFileSync(
  join(folder, "ours.bin"),
  Buffer.concat(logits.map((row) => Buffer.from(row.buffer, row.byteOffset, row.byteLength))),
);
model.free();
