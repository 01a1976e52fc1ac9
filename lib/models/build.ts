import { readdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { convertInEngine } from "../engine/client";
import type { BaseFiles, HeadInputs } from "./convert/job";
import { readNetworkConfig } from "./convert/network-config";
import type { ScanInputs } from "./convert/scan";
import { invalidFile } from "./file-errors";
import { isPlainFileName } from "./hub/names";
import { readObject, sectionOf } from "./json";
import type { Plan } from "./plan";
import { exclusively, produceOnce } from "./produce";
import type { CacheAccess } from "./pull-options";
import { discard, isTemporaryOf, temporaryPath } from "./records";
import { FILES, missingFile, requireFile, type Source } from "./source";

type Inputs = HeadInputs | ScanInputs;

/** Downloads what the plan needs, and converts it into the cache at `path`. */
export async function buildInCache(plan: Plan, path: string, access: CacheAccess): Promise<void> {
  const inputs = await gather(plan);
  await produceOnce(path, access, () => convert(inputs, path, access));
}

/** The same into a file of the caller's, which is replaced only on success. */
export async function buildAt(plan: Plan, path: string, access: CacheAccess): Promise<void> {
  await convertTo(await gather(plan), path, access);
}

export function convertTo(inputs: Inputs, path: string, access: CacheAccess): Promise<void> {
  return exclusively(path, access.signal, () => convert(inputs, path, access));
}

async function gather({ base, adapter, config, quantization }: Plan): Promise<Inputs> {
  const adapterFiles = adapter && {
    config: await requireFile(adapter, FILES.adapterConfig),
    weights: await requireFile(adapter, FILES.adapterWeights),
  };
  return { base: await gatherBase(base), adapter: adapterFiles, config, quantization };
}

async function gatherBase(base: Source): Promise<BaseFiles> {
  const config = await requireFile(base, FILES.config);
  // Refuses a foreign network before its weights are downloaded.
  readNetworkConfig(config);
  return {
    config,
    tokenizer: await requireFile(base, FILES.tokenizer),
    tokenizerConfig: await base.find(FILES.tokenizerConfig),
    weights: await gatherWeights(base),
  };
}

async function gatherWeights(base: Source): Promise<string[]> {
  const whole = await base.find(FILES.weights);
  if (whole) return [whole];
  const index = await base.find(FILES.shardIndex);
  if (!index) throw missingFile(base.name, FILES.weights);

  const shards: string[] = [];
  for (const name of new Set(Object.values(sectionOf(readObject(index).weight_map)))) {
    if (typeof name !== "string" || !isPlainFileName(name) || !name.endsWith(".safetensors")) {
      throw invalidFile(index, `lists ${JSON.stringify(name)}, which is no safetensors file beside it`);
    }
    shards.push(await requireFile(base, name));
  }
  if (shards.length === 0) throw invalidFile(index, "lists no shards");
  return shards;
}

async function convert(inputs: Inputs, path: string, { signal, onProgress }: CacheAccess): Promise<void> {
  // We hold the lock, so any temporary file is a killed process's.
  for (const file of await readdir(dirname(path))) {
    if (isTemporaryOf(basename(path), file)) await discard(join(dirname(path), file));
  }
  const out = temporaryPath(path);
  try {
    await convertInEngine({ ...inputs, out }, { signal, onProgress });
    await rename(out, path);
  } finally {
    await discard(out);
  }
}
