// Usage: npm run bench -- [--data FOLDER] [TABLE]...   docs/benchmarks.md describes the data and the methods.
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { defaultThreads } from "../lib/engine/threads";
import { benchAlign } from "./align";
import { markdownQuality, scanQuality, wiki50Quality } from "./quality";
import { printTable, type Row } from "./run-model";
import { freshProcess, headSpeed, scanSpeed } from "./speed";

const TABLES: Record<string, (data: string) => Row[] | Promise<Row[]>> = {
  wiki50: wiki50Quality,
  languages: scanQuality,
  markdown: markdownQuality,
  align: benchAlign,
  "scan-speed": scanSpeed,
  "head-speed": headSpeed,
  "fresh-process": freshProcess,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { data: { type: "string", default: join("..", "shared", "data") } },
});

async function main(): Promise<void> {
  const names = positionals.length > 0 ? positionals : Object.keys(TABLES);
  if (!names.every((name) => name in TABLES))
    throw new Error(`The tables are ${Object.keys(TABLES).join(", ")}.`);
  if (!existsSync(values.data))
    throw new Error(`There is no folder ${values.data}. Name the data's with --data.`);
  console.log(`${cpus()[0].model}, ${defaultThreads()} threads, Node ${process.versions.node}`);
  for (const name of names) printTable(name, await TABLES[name](values.data));
}

void main();
