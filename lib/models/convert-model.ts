import { existsSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { checkChoice, checkInteger, checkOptions, checkString, invalid, optional } from "../check";
import type { TensorType } from "../engine/addon";
import { convertTo } from "./build";
import { DEFAULT_QUANTIZATION } from "./catalogue";
import { QUANTIZATIONS } from "./convert/tensor-types";
import { REPLY_FORMATS, type ReplyFormat } from "./head-metadata";
import { readObject } from "./json";
import { locateSource } from "./plan";
import { prepareModel } from "./prepare";
import { cacheAccess, type PullOptions } from "./pull-options";
import { isGgufPath } from "./resolve";
import { FILES } from "./source";

export interface ConvertOptions extends PullOptions {
  /** A folder or a hub repository, with a PEFT LoRA adapter or a whole model. */
  source: string;
  /** An adapter's base, as a folder or a repository. Default: the one that it names. */
  base?: string;
  /** The `.gguf` file to write. Default: in the cache, or for a scan model beside its folder. */
  out?: string;
  /** Default: `simple`. */
  format?: ReplyFormat;
  /** The whole prompt, with `{text}` where the document goes. Default: Seamline's for the format. */
  prompt?: string;
  /** Default: from the source's `seamline.json`, else 8,000. */
  windowChars?: number;
  /** Default: as for the catalogue's models. */
  quantization?: TensorType;
}

const OPTION_NAMES = [
  "source",
  "base",
  "out",
  "format",
  "prompt",
  "windowChars",
  "quantization",
  "cacheDir",
  "offline",
  "signal",
  "onProgress",
] satisfies (keyof ConvertOptions)[];

/** Converts a head model, merging an adapter into its base, or a trained scan model. Returns the GGUF's path. */
export async function convertModel(options: ConvertOptions): Promise<string> {
  const given = checkOptions(options, OPTION_NAMES);
  const out = optional(checkOut, "out", given.out);
  const recipe = {
    format: optional(checkChoice<ReplyFormat>, "format", given.format, REPLY_FORMATS),
    prompt: optional(checkPrompt, "prompt", given.prompt),
    windowChars: optional(checkInteger, "windowChars", given.windowChars, { min: 1 }),
    quantization: optional(checkChoice<TensorType>, "quantization", given.quantization, QUANTIZATIONS),
    source: checkSource("source", given.source),
    base: optional(checkSource, "base", given.base),
  };
  if (isScanModel(recipe.source)) {
    const { source: folder, quantization = DEFAULT_QUANTIZATION, ...forHeads } = recipe;
    for (const [name, value] of Object.entries(forHeads)) {
      if (value !== undefined) throw invalid(name, "nothing with a scan model", value);
    }
    const path = out ?? `${folder}.gguf`;
    await convertTo({ folder, quantization }, path, cacheAccess(given));
    return path;
  }
  return prepareModel({ ...recipe, name: basename(recipe.source) }, cacheAccess(given), out);
}

function isScanModel(source: string): boolean {
  const settings = join(source, FILES.settings);
  return isAbsolute(source) && existsSync(settings) && readObject(settings).kind === "scan";
}

function checkSource(name: string, value: unknown): string {
  return locateSource(checkString(name, value));
}

function checkOut(name: string, value: unknown): string {
  const path = checkString(name, value);
  if (!isGgufPath(path)) throw invalid(name, "a path that ends in .gguf", path, RangeError);
  return resolve(path);
}

function checkPrompt(name: string, value: unknown): string {
  const prompt = checkString(name, value);
  if (prompt.split("{text}").length !== 2)
    throw invalid(name, "a text that holds {text} once", prompt, RangeError);
  return prompt;
}
