// Checks a GPU: that every layer is on it, that its cuts agree with the CPU's, and how fast it is.
// Usage: npm run check:gpu -- [--device cuda] [--model NAME]... [--documents N] [FILE]...
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { loadBreakModel } from "../lib/breaks/load";
import { describeEngine, Engine } from "../lib/engine/client";
import { readAhead } from "../lib/iterate";
import { resolveLoadOptions, type LoadOptions } from "../lib/load-options";
import { resolveOptions } from "../lib/options";
import { packagePath } from "../lib/paths";
import { findUnits } from "../lib/text/candidates";
import { LEVEL_STRENGTH } from "../lib/text/unit";
import { Random } from "../train/data/random";
import { agreement } from "./metrics";
import { printTable, timed } from "./run-model";

const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: "string", default: "auto" },
    model: { type: "string", multiple: true, default: ["scan", "simple"] },
    documents: { type: "string", default: "24" },
  },
});

/** Below this, the GPU computes something else; near-ties alone flip far fewer cuts. */
const LEAST_AGREEMENT = 90;

/** The given files, or else the example's paragraphs in many orders, without line breaks. */
function readTexts(): string[] {
  if (files.length > 0) return files.map((file) => readFileSync(file, "utf8"));
  const paragraphs = readFileSync(packagePath("examples", "post.md"), "utf8").trim().split(/\n\n+/);
  return Array.from({ length: Number(flags.documents) }, (_, seed) =>
    new Random(String(seed)).shuffled(paragraphs).join(" "),
  );
}

async function measure(texts: string[], options: LoadOptions, sequences?: number) {
  const engine = new Engine();
  const model = await loadBreakModel(engine, { ...resolveLoadOptions(options), sequences });
  const cutsOf = async (text: string) => {
    const units = readAhead([findUnits(text, "markdown")], 1, (all) => all);
    const cuts = [];
    for await (const breaks of model.findBreaks(units, resolveOptions(), new AbortController().signal)) {
      cuts.push(...breaks.filter((b) => b.unit.start > 0 && b.strength >= LEVEL_STRENGTH.section));
    }
    return cuts.map(({ unit }) => unit.start);
  };
  const run = async (some: string[]) => {
    const cuts = [];
    for await (const found of readAhead(some, model.documentsAtOnce, cutsOf)) cuts.push(found);
    return cuts;
  };
  // A GPU loads each kernel at its first use.
  await run(options.device === "cpu" ? texts.slice(0, 1) : texts.slice(0, 12));
  const { result: cuts, seconds } = await timed(() => run(texts));
  await engine.stop();
  return { cuts, speed: texts.join("").length / seconds, loaded: model.loaded };
}

async function check(): Promise<void> {
  const { gpus, unavailable, threads } = await describeEngine();
  const gpu = gpus.find(({ device }) => flags.device === "auto" || device === flags.device);
  if (!gpu) throw new Error(unavailable.map(({ reason }) => reason).join("\n"));

  const texts = readTexts();
  const rows = [];
  for (const model of flags.model) {
    const batched = await measure(texts, { model, device: gpu.device });
    const single = await measure(texts, { model, device: gpu.device }, 1);
    const cpu = await measure(texts, { model, device: "cpu" });
    const { offloaded = 0, total = 0 } = batched.loaded?.layers ?? {};
    const agreed = agreement(cpu.cuts, batched.cuts);
    const passes = offloaded > 0 && offloaded === total && agreed >= LEAST_AGREEMENT;
    if (!passes) process.exitCode = 1;
    rows.push({
      model,
      "layers on the GPU": `${offloaded} of ${total}`,
      cuts: cpu.cuts.flat().length,
      "agree with the CPU's, %": agreed,
      "agree with one at a time, %": agreement(single.cuts, batched.cuts),
      "characters/s": batched.speed,
      "times one sequence at a time": batched.speed / single.speed,
      [`times the CPU (${threads} threads)`]: batched.speed / cpu.speed,
      result: passes ? "pass" : "FAIL",
    });
  }
  printTable(`${gpu.description} through ${gpu.device}`, rows);
}

check().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
