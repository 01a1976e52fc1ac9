// Turns folders of documents into the trainer's examples, through the product's own candidates and windows.
import { fork } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { SCAN_WINDOW_TOKENS } from "../lib/models/scan-metadata";
import { readCorpus } from "./data/corpus";
import { headExamples, scanExamples, WINDOW_CHARS } from "./data/examples";
import { layOut, type LaidOut, type Layout } from "./data/layout";
import { addNoise } from "./data/noise";
import { Random } from "./data/random";

const LAYOUT_SHARES: Record<keyof typeof WINDOW_CHARS, Record<Layout, number>> = {
  scan: { flat: 64, runOn: 3, paragraphs: 9, lines: 3, page: 7, pageLines: 4, transcript: 10 },
  // A head model sees no line breaks, so for it only the titles and the candidates differ.
  heads: { flat: 78, runOn: 2, paragraphs: 4, lines: 0, page: 12, pageLines: 0, transcript: 4 },
};
const FORMAT_SHARES = { simple: 70, topic: 15, summary: 15 };
/** Dev documents from each folder. */
const MOST_DEV_DOCUMENTS = 400;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string", default: "runs/data" },
    seed: { type: "string", default: "1" },
    jobs: { type: "string", default: String(availableParallelism()) },
    shard: { type: "string" },
  },
});
const [kind, ...sources] = positionals as [keyof typeof WINDOW_CHARS, ...string[]];
const jobs = Number(flags.jobs);

/** `FOLDER[,passes=N][,chapters=no]`: how many noisy copies to make, and whether to trust heading levels. */
function parseSource(source: string) {
  const [folder, ...settings] = source.split(",");
  const { passes = "1", chapters } = Object.fromEntries(settings.map((setting) => setting.split("=")));
  return { folder, name: basename(folder), passes: Number(passes), chapters: chapters !== "no" };
}

function writeShard(shard: number): void {
  const [train, dev] = ["train", "dev"].map((split) =>
    openSync(join(flags.out, `${split}-${shard}.jsonl`), "w"),
  );
  for (const { folder, name, passes, chapters } of sources.map(parseSource)) {
    const write = (file: number, document: LaidOut, random?: Random) => {
      const chooseFormat = () => random?.weighted(FORMAT_SHARES) ?? "simple";
      for (const example of kind === "scan" ? scanExamples(document) : headExamples(document, chooseFormat)) {
        writeFileSync(file, `${JSON.stringify({ source: name, chapters, ...example })}\n`);
      }
    };
    for (const document of readCorpus(folder, "train", (index) => index % jobs === shard)) {
      for (let pass = 0; pass < passes; pass++) {
        const random = new Random(`${flags.seed}:${pass}:${document.id}`);
        if (!random.chance(passes - pass)) continue;
        write(train, layOut(addNoise(document, random), random.weighted(LAYOUT_SHARES[kind])), random);
      }
    }
    for (const { sections } of readCorpus(
      folder,
      "dev",
      (i) => i % jobs === shard && i < MOST_DEV_DOCUMENTS,
    )) {
      write(dev, layOut(sections, "flat"));
    }
  }
  [train, dev].forEach((file) => closeSync(file));
}

async function prepare(): Promise<void> {
  mkdirSync(flags.out, { recursive: true });
  const shards = Array.from({ length: jobs }, (_, shard) =>
    once(fork(__filename, [...process.argv.slice(2), "--shard", String(shard)]), "exit"),
  );
  if ((await Promise.all(shards)).some(([code]) => code !== 0)) process.exit(1);
  // Written last: its presence says that the data is whole.
  const settings = { shards: jobs, windowChars: WINDOW_CHARS[kind], windowTokens: SCAN_WINDOW_TOKENS };
  writeFileSync(join(flags.out, "settings.json"), JSON.stringify(settings));
}

if (!(kind in WINDOW_CHARS) || sources.length === 0) {
  console.error(
    "Usage: prepare.ts scan|heads FOLDER[,passes=N][,chapters=no]... [--out DIR] [--seed N] [--jobs N]",
  );
  process.exitCode = 2;
} else if (flags.shard) writeShard(Number(flags.shard));
else void prepare();
