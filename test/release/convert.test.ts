// The converter against transformers + peft. Needs .venv, and downloads SmolLM2 (270 MB) on the first run.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TensorType } from "../../lib/engine/addon";
import { convertModel } from "../../lib/models/convert-model";
import { hubSource } from "../../lib/models/hub-source";
import { cacheAccess } from "../../lib/models/pull-options";
import { FILES, requireFile } from "../../lib/models/source";
import { packagePath } from "../../lib/paths";

jest.setTimeout(900_000);

// Logits are compared on the first; token ids on all.
const TEXTS = [
  "### Input:\nBees keep their hive at 35 degrees, and they don't sleep much. In winter the colony shrinks. " +
    "The Treaty of Utrecht, signed in 1713, ended a long war.\n### Response:\nCHUNK 0: Bees keep their hive\n",
  "I'M sure they've paid $1,234.56 on 2024-02-29; we'll see... (won't we?)",
  "  two  spaces,\ttabs\t\t,\r\nCRLF\n\n\nand a tail   ",
  "naïve Ærø Straße — “quoted” Ελληνικά русский العربية हिन्दी",
  "日本語の文章です。中文句子，한국어 문장. ①②³ ½",
  "👩‍👩‍👧 🇯🇵 𝒳 if (a[i] != b->c) { return x**2; } https://example.com/a?b=1",
];

/** The most that the logits may differ from the reference, in root mean square, as a share of their spread. */
const TOLERANCES: [TensorType, number][] = [
  ["f32", 0.005],
  ["f16", 0.005],
  ["bf16", 0.03],
  ["q8_0", 0.1],
  ["q4_0", 0.6],
  ["iq4_nl", 0.6],
];

function python(script: string, ...args: string[]): void {
  execFileSync(packagePath(".venv/bin/python"), [join(__dirname, script), ...args], { stdio: "pipe" });
}

async function smolLm2(): Promise<string> {
  const source = hubSource("HuggingFaceTB/SmolLM2-135M-Instruct", cacheAccess({}));
  for (const file of [FILES.config, FILES.tokenizer, FILES.tokenizerConfig]) await requireFile(source, file);
  return dirname(await requireFile(source, FILES.weights));
}

function randomQwen2(folder: string): string {
  python("random_qwen2.py", join(folder, "base"));
  return join(folder, "base");
}

/** Takes each position's mean out of its logits, since a shift changes no probability. */
function centred(logits: Float32Array, positions: number): Float32Array {
  const length = logits.length / positions;
  for (let start = 0; start < logits.length; start += length) {
    const row = logits.subarray(start, start + length);
    const mean = row.reduce((sum, value) => sum + value) / length;
    row.set(row.map((value) => value - mean));
  }
  return logits;
}

function relativeError(actual: Float32Array, expected: Float32Array): number {
  expect(actual.length).toBe(expected.length);
  const error = expected.reduce((sum, value, i) => sum + (actual[i] - value) ** 2, 0);
  return Math.sqrt(error / expected.reduce((sum, value) => sum + value ** 2, 0));
}

describe.each([
  { name: "SmolLM2-135M-Instruct", makeBase: smolLm2, flags: [] },
  { name: "a random Qwen2", makeBase: randomQwen2, flags: ["--rslora"] },
])("$name with a random adapter", ({ name, makeBase, flags }) => {
  let folder: string;
  const read = (file: string) => readFileSync(join(folder, file));
  const tokens = (file: string) => JSON.parse(String(read(file))) as { ids: number[][]; endToken: number };
  const logits = (file: string) =>
    centred(new Float32Array(new Uint8Array(read(file)).buffer), tokens("reference.json").ids[0].length);

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "seamline-"));
    writeFileSync(join(folder, "texts.json"), JSON.stringify(TEXTS));
    python("convert_reference.py", await makeBase(folder), folder, ...flags);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test("differs from its base by far more than rounding", () => {
    const change = relativeError(logits("base.bin"), logits("adapted.bin"));
    process.stdout.write(`${name}, adapter left out: ${change.toPrecision(2)}\n`);
    expect(change).toBeGreaterThan(0.15);
  });

  test.each(TOLERANCES)("in %s has the reference's token ids and logits", async (quantization, tolerance) => {
    const model = await convertModel({
      source: join(folder, "adapter"),
      out: join(folder, "model.gguf"),
      quantization,
    });
    execFileSync(process.execPath, [join(__dirname, "convert-logits.cjs"), model, folder]);

    expect(tokens("ours.json")).toEqual(tokens("reference.json"));
    const error = relativeError(logits("ours.bin"), logits("adapted.bin"));
    process.stdout.write(`${name}, ${quantization}: ${error.toPrecision(2)}\n`);
    expect(error).toBeLessThan(tolerance);
  });
});
