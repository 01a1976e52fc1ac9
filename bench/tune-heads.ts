// Compares an adapter's quantizations, prior weights and end biases by F1 on dev data.
// Usage: tsx bench/tune-heads.ts ADAPTER DEV_FOLDER [--documents N] [--format F]
//   [--quantization Q]... [--prior-weight W]... [--end-bias=B]...
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Segmenter } from "../lib";
import type { TensorType } from "../lib/engine/addon";
import { defaultThreads } from "../lib/engine/threads";
import type { ReplyFormat } from "../lib/models/head-metadata";
import { locateSource } from "../lib/models/plan";
import { prepareModel } from "../lib/models/prepare";
import { cacheAccess } from "../lib/models/pull-options";
import { hiddenHeadings } from "./data";
import { boundaryF1 } from "./metrics";
import { cutAll, printTable, timed } from "./run-model";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    documents: { type: "string", default: "100" },
    threads: { type: "string", default: String(defaultThreads()) },
    format: { type: "string", default: "simple" },
    quantization: { type: "string", multiple: true, default: ["q4_0"] },
    "prior-weight": { type: "string", multiple: true, default: ["0"] },
    "end-bias": { type: "string", multiple: true, default: ["0"] },
  },
});

async function tune(adapter: string, folder: string): Promise<void> {
  const golds = hiddenHeadings(folder, "dev").slice(0, Number(flags.documents));
  const scratch = mkdtempSync(join(tmpdir(), "seamline-"));
  const rows = [];
  for (const quantization of flags.quantization as TensorType[]) {
    const pairs = flags["prior-weight"].flatMap((weight) =>
      flags["end-bias"].map((bias) => [+weight, +bias]),
    );
    for (const [priorWeight, endBias] of pairs) {
      const recipe = {
        name: "",
        source: locateSource(adapter),
        format: flags.format as ReplyFormat,
        quantization,
        endBias,
        priorWeight,
      };
      const model = await prepareModel(recipe, cacheAccess({}), join(scratch, "model.gguf"));
      await using segmenter = await Segmenter.load({ model, threads: Number(flags.threads) });
      const { result, seconds } = await timed(() => cutAll(segmenter, golds));
      const cuts = result.flatMap(({ cuts }) => cuts).length;
      rows.push({
        quantization,
        priorWeight,
        endBias,
        F1: boundaryF1(result),
        cuts,
        seconds,
        device: segmenter.device,
      });
    }
  }
  rmSync(scratch, { recursive: true });
  printTable(`${golds.length} dev documents with ${golds.flatMap(({ cuts }) => cuts).length} cuts`, rows);
}

void tune(positionals[0], positionals[1]);
