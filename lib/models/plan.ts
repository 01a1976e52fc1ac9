import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { TensorType } from "../engine/addon";
import { SeamlineError } from "../errors";
import { cachedModelPath } from "./cache";
import { DEFAULT_QUANTIZATION, PINNED, type Recipe } from "./catalogue";
import { readAdapterConfig } from "./convert/adapter-config";
import { invalidFile } from "./file-errors";
import { folderSource } from "./folder-source";
import { defaultPrompt, type HeadConfig } from "./head-metadata";
import { hubSource } from "./hub-source";
import { isRepositoryName } from "./hub/names";
import { textDigest } from "./integrity";
import { isObject, positiveInteger, positiveNumber, readObject } from "./json";
import type { CacheAccess } from "./pull-options";
import { FILES, requireFile, type Source } from "./source";

/** A recipe with everything decided, from the sources' small files alone. */
export interface Plan {
  name: string;
  base: Source;
  adapter: Source | undefined;
  config: HeadConfig;
  quantization: TensorType;
}

/** Raise it when the converter's output changes, so that cached models are made again. */
const CONVERTER_VERSION = 1;
const DEFAULT_WINDOW_CHARS = 8000;

export async function planModel(recipe: Recipe, access: CacheAccess): Promise<Plan> {
  const open = (name: string) => (isAbsolute(name) ? folderSource : hubSource)(name, access);
  const source = open(recipe.source);
  const plan = {
    name: recipe.name,
    config: headConfig(recipe, await source.find(FILES.settings)),
    quantization: recipe.quantization ?? DEFAULT_QUANTIZATION,
  };
  if (recipe.base === undefined && !(await source.find(FILES.adapterConfig))) {
    return { ...plan, base: source, adapter: undefined };
  }
  const adapterConfig = readAdapterConfig(await requireFile(source, FILES.adapterConfig));
  return { ...plan, base: open(recipe.base ?? namedBase(source, adapterConfig.base)), adapter: source };
}

/** Where the cache keeps the plan's model. */
export async function plannedPath(plan: Plan, cacheDir: string): Promise<string> {
  const { name, base, adapter, config, quantization } = plan;
  const inputs = [CONVERTER_VERSION, await base.identity(), await adapter?.identity(), config, quantization];
  return cachedModelPath(cacheDir, name, quantization, textDigest(JSON.stringify(inputs)));
}

/** A folder's absolute path, or else a repository's name. A pinned name always means the repository. */
export function locateSource(name: string): string {
  if (!PINNED.has(name) && isFolder(name)) return resolve(name);
  if (isRepositoryName(name)) return name;
  throw new SeamlineError(
    "MODEL_NOT_FOUND",
    `${JSON.stringify(name)} is neither a folder nor a hub repository. Give a folder's path, or OWNER/NAME.`,
  );
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function namedBase(adapter: Source, name: string | undefined): string {
  // An adapter from the hub may not point at this machine's folders.
  if (name && isAbsolute(adapter.name) && isFolder(name)) return locateSource(name);
  if (name && isRepositoryName(name)) return name;
  throw new SeamlineError(
    "MODEL_NOT_FOUND",
    `The adapter ${adapter.name} names ${name ? `the base ${JSON.stringify(name)}, which cannot be used here` : "no base"}. Give its base with --base.`,
  );
}

/** The recipe's word counts first, then the source's `seamline.json`. */
function headConfig(recipe: Recipe, settingsPath: string | undefined): HeadConfig {
  const format = recipe.format ?? "simple";
  const path = settingsPath ?? "";
  const settings = settingsPath ? readObject(path) : {};
  const { windowChars = DEFAULT_WINDOW_CHARS, endBias: biases = {}, priorWeight = 0 } = settings;
  const endBias = isObject(biases) ? (biases[format] ?? 0) : undefined;
  if (typeof endBias !== "number" || !Number.isFinite(endBias)) {
    throw invalidFile(path, `needs a number for "endBias"."${format}"`);
  }
  return {
    version: 1,
    kind: "heads",
    format,
    prompt: recipe.prompt ?? defaultPrompt(format),
    windowChars: recipe.windowChars ?? positiveInteger(path, "windowChars", windowChars),
    endBias: recipe.endBias ?? endBias,
    priorWeight:
      recipe.priorWeight ?? (priorWeight === 0 ? 0 : positiveNumber(path, "priorWeight", priorWeight)),
  };
}
