import { describeEngine, type EngineReport } from "../engine/client";
import { messageOf } from "../errors";
import { listCachedModels } from "../models/cache";
import { cacheAccess } from "../models/pull-options";
import { version } from "../paths";
import { print } from "./output";
import { printableJson, printableLine } from "./printable";
import { megabytes } from "./progress-bar";
import { EXIT_CODE } from "./run";

type Row = [label: string, value: string];
const LABEL_WIDTH = 13;

export async function doctor(flags: { json?: boolean; cacheDir?: string }): Promise<void> {
  const report = await examine(cacheAccess(flags).cacheDir);
  if ("error" in report.engine) process.exitCode = EXIT_CODE.failure;
  const lines = flags.json
    ? [printableJson(report)]
    : rowsOf(report).map(([label, value]) => label.padEnd(LABEL_WIDTH) + printableLine(value));
  await print(`${lines.join("\n")}\n`);
}

async function examine(cacheDir: string) {
  return {
    version,
    node: process.versions.node,
    platform: `${process.platform}-${process.arch}`,
    engine: await describeEngine().catch((error) => ({ error: messageOf(error) })),
    cacheDir,
    models: await listCachedModels(cacheDir),
  };
}

function rowsOf({ node, platform, engine, cacheDir, models }: Awaited<ReturnType<typeof examine>>): Row[] {
  const cached = models.map(({ name, quantization, bytes, path }): Row => [
    "Model",
    `${name} (${quantization}, ${megabytes(bytes)}) ${path}`,
  ]);
  if (cached.length === 0) cached.push(["Models", "none cached yet; see `seamline pull --help`"]);
  return [
    ["Seamline", version],
    ["Node", `${node} on ${platform}`],
    ...("error" in engine ? [["Engine", `unavailable: ${engine.error}`] satisfies Row] : engineRows(engine)),
    ["Cache", cacheDir],
    ...cached,
  ];
}

function engineRows({ binary, llamaVersion, cpu, gpus, unavailable, threads }: EngineReport): Row[] {
  return [
    ["Binary", binary],
    ["llama.cpp", llamaVersion],
    ["CPU", cpu.description],
    ["CPU variant", cpu.library],
    ["CPU features", cpu.features.join(" ")],
    ["Threads", String(threads)],
    ...gpus.map(({ device, name, description }): Row => [device, `${name}: ${description}`]),
    ...unavailable.map(({ device, reason }): Row => [device, reason]),
  ];
}
