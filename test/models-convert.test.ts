import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { convertModel, type ConvertOptions } from "../lib/models/convert-model";
import {
  adapterFiles,
  adapterTensors,
  baseFiles,
  baseTensors,
  type Files,
  json,
  networkConfig,
  RANK,
  safetensors,
  shardedFiles,
  type Tensors,
  tokenizer,
  writeFolder,
} from "./support/checkpoint";
import { JINA, QWEN2 } from "./support/hub";
import { failure, filesUnder, headConfigOf, useModelSandbox } from "./support/model-sandbox";

const sandbox = useModelSandbox();
let folders = 0;

const folderOf = (files: Files) => writeFolder(join(sandbox.folder, `folder-${folders++}`), files);
const withWeights = (weights: Buffer): Files => ({ ...baseFiles(), "model.safetensors": weights });

async function digestOf(source: string, base?: string): Promise<string> {
  const path = await convertModel({ source, base, quantization: "f32" });
  return createHash("sha256").update(readFileSync(path)).digest("hex");
}

function mergedByDefinition(adapter: Tensors, scaleOf: (module: string) => number): Files {
  const tensors = baseTensors();
  for (const [name, { shape, values }] of Object.entries(tensors)) {
    const module = name.replace(/\.weight$/, "");
    const [down, up] = ["A", "B"].map((side) => adapter[`base_model.model.${module}.lora_${side}.weight`]);
    if (!down) continue;
    const [rank, columns] = [down.shape[0], shape[1]];
    for (let i = 0; i < values.length; i++) {
      for (let k = 0; k < rank; k++) {
        values[i] +=
          scaleOf(module) *
          up.values[Math.floor(i / columns) * rank + k] *
          down.values[k * columns + (i % columns)];
      }
    }
  }
  return withWeights(safetensors(tensors, "F32"));
}

describe("the same weights give the same file", () => {
  test("from any float type, from shards and from the hub", async () => {
    sandbox.hub.repositories["some/shards"] = shardedFiles();
    const expected = await digestOf(folderOf(withWeights(safetensors(baseTensors(), "F32"))));
    const half = folderOf(withWeights(safetensors(baseTensors(), "F16")));
    for (const source of [half, folderOf(shardedFiles()), QWEN2, "some/shards"])
      expect(await digestOf(source)).toBe(expected);
  });

  const isUp = (module: string) => module.endsWith("up_proj");
  test.each<[string, Record<string, unknown>, (module: string) => number, (module: string) => number]>([
    ["LoRA", {}, () => RANK, () => 2],
    ["rank-stabilized LoRA", { use_rslora: true }, () => RANK, () => 4],
    [
      "rank and alpha patterns",
      { rank_pattern: { proj: 1, up_proj: 2 }, alpha_pattern: { "layers\\.1\\..*": 2 } },
      (module) => (isUp(module) ? 2 : RANK),
      (module) => (module.includes(".1.") ? 2 : 8) / (isUp(module) ? 2 : RANK),
    ],
  ])("merged beforehand or through %s", async (_, config, rankOf, scaleOf) => {
    const tensors = adapterTensors(5, rankOf);
    expect(await digestOf(folderOf(adapterFiles(config, tensors)), folderOf(baseFiles()))).toBe(
      await digestOf(folderOf(mergedByDefinition(tensors, scaleOf))),
    );
  });
});

describe("settings", () => {
  test("come from the options, then from seamline.json", async () => {
    const source = folderOf({
      ...adapterFiles(),
      "seamline.json": json({ windowChars: 3000, endBias: { topic: -1.5 }, priorWeight: 2 }),
    });
    expect(headConfigOf(await convertModel({ source, format: "topic" }))).toMatchObject({
      windowChars: 3000,
      endBias: -1.5,
      priorWeight: 2,
    });
    const options = { prompt: "Découpe : {text}\n", windowChars: 500 };
    expect(headConfigOf(await convertModel({ source, ...options }))).toMatchObject({
      ...options,
      format: "simple",
      endBias: 0,
      priorWeight: 2,
    });
  });

  test("and contents each lead to a cached file of their own", async () => {
    const source = folderOf(adapterFiles());
    const first = await convertModel({ source });
    const onProgress = jest.fn();
    expect(await convertModel({ source, onProgress })).toBe(first);
    expect(onProgress).not.toHaveBeenCalled();

    const paths = [
      first,
      await convertModel({ source, quantization: "iq4_nl" }),
      await convertModel({ source, prompt: "{text}" }),
    ];
    writeFolder(source, adapterFiles({}, adapterTensors(9)));
    paths.push(await convertModel({ source }));
    sandbox.hub.repositories[QWEN2]["config.json"] = networkConfig({ rope_theta: 500 });
    paths.push(await convertModel({ source }));
    expect(new Set(paths).size).toBe(5);
  });

  test.each<[Partial<Record<keyof ConvertOptions, unknown>>, string, RegExp]>([
    [{ source: undefined }, "TypeError", /for source, received undefined/],
    [{ quantization: "q4_k_m" }, "RangeError", /'iq4_nl' for quantization, received 'q4_k_m'/],
    [{ format: "topics" }, "RangeError", /'summary' for format/],
    [{ prompt: "Split this." }, "RangeError", /\{text\}.*for prompt/],
    [{ windowChars: "800" }, "TypeError", /for windowChars/],
    [{ windowChars: 0 }, "RangeError", /for windowChars/],
    [{ out: "model.bin" }, "RangeError", /\.gguf for out/],
  ])("%j is refused", async (options, name, message) => {
    await expect(convertModel({ source: QWEN2, ...options } as ConvertOptions)).rejects.toMatchObject({
      name,
      message: expect.stringMatching(message),
    });
  });
});

test("`out` is replaced only on success, and a killed conversion's file is swept", async () => {
  const out = join(sandbox.folder, "new", "mine.gguf");
  expect(await convertModel({ source: JINA.simple, out })).toBe(out);
  const bytes = readFileSync(out);
  writeFileSync(`${out}.${"0".repeat(36)}.tmp`, "GGUF");

  const diverged = adapterTensors();
  Object.values(diverged)[20].values[0] = NaN;
  await expect(convertModel({ source: folderOf(adapterFiles({}, diverged)), out })).rejects.toMatchObject(
    failure("MODEL_INVALID", /holds NaN/),
  );
  expect(filesUnder(join(sandbox.folder, "new"), /./)).toEqual([out]);
  expect(readFileSync(out).equals(bytes)).toBe(true);
});

describe("what cannot be converted faithfully is refused", () => {
  const extra = { shape: [1], values: [1] };
  const config = (changes: Record<string, unknown>) => ({
    ...baseFiles(),
    "config.json": networkConfig(changes),
  });
  const vocabulary = (changes: Record<string, unknown>) => ({
    ...baseFiles(),
    "tokenizer.json": tokenizer(changes),
  });

  test.each<[RegExp, Files]>([
    [/"model_type": "gemma"/, config({ model_type: "gemma" })],
    [/"rope_type": "llama3"/, config({ rope_scaling: { rope_type: "llama3" } })],
    [/"rope_type": "yarn"/, config({ rope_parameters: { rope_type: "yarn" } })],
    [/head_dim/, config({ head_dim: 16 })],
    [/use_sliding_window/, config({ use_sliding_window: true })],
    [/quantization_config/, config({ quantization_config: { load_in_4bit: true } })],
    [/tensor ".*_proj\.bias"/, config({ model_type: "llama" })],
    [/pre-tokenizer/, vocabulary({ pre_tokenizer: { type: "Metaspace" } })],
    [/normalizer/, vocabulary({ normalizer: { type: "Lowercase" } })],
    [/special tokens/, vocabulary({ post_processor: { single: [{ SpecialToken: { id: "<s>" } }] } })],
    [/"use_dora": true.*merge_and_unload/, adapterFiles({ use_dora: true })],
    [/"peft_type": "IA3"/, adapterFiles({ peft_type: "IA3" })],
    [/pissa/, adapterFiles({ init_lora_weights: "pissa" })],
    [/modules_to_save/, adapterFiles({ modules_to_save: ["lm_head"] })],
    [/lm_head/, adapterFiles({}, { ...adapterTensors(), "base_model.model.lm_head.lora_A.weight": extra })],
  ])("as unsupported: %s", async (message, files) => {
    await expect(convertModel({ source: folderOf(files) })).rejects.toMatchObject(
      failure("MODEL_UNSUPPORTED", message),
    );
  });

  test.each<[RegExp, Files]>([
    [/cut short/, withWeights(baseFiles()["model.safetensors"].subarray(0, -1))],
    [/Git LFS pointer/, withWeights(Buffer.from("version https://git-lfs.github.com/spec/v1\n"))],
    [/not a JSON object/, { ...baseFiles(), "config.json": Buffer.from("<html>") }],
    [/positive integer for "hidden_size"/, config({ hidden_size: "64" })],
    [/lacks lm_head\.weight/, config({ tie_word_embeddings: false })],
    [/96×64 where config\.json implies 128×64/, config({ intermediate_size: 128 })],
    [/outside the model's vocabulary/, vocabulary({ added_tokens: [{ id: 999, content: "x" }] })],
    [/rank/, adapterFiles({ r: 8 })],
    [
      /only one of the two factors/,
      adapterFiles({}, Object.fromEntries(Object.entries(adapterTensors()).slice(1))),
    ],
    [
      /does not fit the base/,
      adapterFiles(
        {},
        Object.fromEntries(
          Object.entries(adapterTensors()).map(([name, tensor]) => [name.replace(".1.", ".7."), tensor]),
        ),
      ),
    ],
    [/endBias/, { ...adapterFiles(), "seamline.json": json({ endBias: 2 }) }],
  ])("as invalid: %s", async (message, files) => {
    await expect(convertModel({ source: folderOf(files) })).rejects.toMatchObject(
      failure("MODEL_INVALID", message),
    );
  });

  test("before a foreign network's weights are downloaded", async () => {
    sandbox.hub.repositories["some/gemma"] = config({ model_type: "gemma" });
    await expect(convertModel({ source: "some/gemma" })).rejects.toMatchObject({ code: "MODEL_UNSUPPORTED" });
    expect(sandbox.hub.downloads).toEqual([]);
  });
});

describe("names", () => {
  test("of shards stay inside the cache", async () => {
    sandbox.hub.repositories["some/shards"] = shardedFiles(["../../../../../outside.safetensors"]);
    await expect(convertModel({ source: "some/shards" })).rejects.toMatchObject(
      failure("MODEL_INVALID", /outside/),
    );
    expect(existsSync(join(sandbox.folder, "outside.safetensors"))).toBe(false);
  });

  test("of a base may be a folder only in a local adapter", async () => {
    const files = adapterFiles({ base_model_name_or_path: folderOf(baseFiles()) });
    expect(headConfigOf(await convertModel({ source: folderOf(files), offline: true })).kind).toBe("heads");
    sandbox.hub.repositories["some/adapter"] = files;
    await expect(convertModel({ source: "some/adapter" })).rejects.toMatchObject(
      failure("MODEL_NOT_FOUND", /--base/),
    );
  });

  test("that lead nowhere are explained", async () => {
    await expect(convertModel({ source: "./nowhere" })).rejects.toMatchObject(
      failure("MODEL_NOT_FOUND", /neither a folder/),
    );
    await expect(convertModel({ source: folderOf({}) })).rejects.toMatchObject(
      failure("MODEL_NOT_FOUND", /no config\.json/),
    );
  });
});
