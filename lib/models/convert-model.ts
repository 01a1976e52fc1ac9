import { basename, resolve } from "node:path";
import { inspect } from "node:util";
import type { TensorType } from "../engine/addon";
import { QUANTIZATIONS } from "./convert/tensor-types";
import { REPLY_FORMATS, type ReplyFormat } from "./head-metadata";
import { locateSource } from "./plan";
import { prepareModel } from "./prepare";
import { cacheAccess, type PullOptions } from "./pull-options";
import { isGgufPath } from "./resolve";

export interface ConvertOptions extends PullOptions {
  /** A folder or a hub repository, with a PEFT LoRA adapter or a whole model. */
  source: string;
  /** An adapter's base, as a folder or a repository. Default: the one that it names. */
  base?: string;
  /** The `.gguf` file to write. Default: a file in the cache, reused while its inputs stay the same. */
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

/** Converts a head model to a `qwen2` GGUF, merging an adapter into its base, and returns the file's path. */
export async function convertModel(options: ConvertOptions): Promise<string> {
  checkOptions(options);
  const { format, prompt, windowChars, quantization, out } = options;
  const source = locateSource(options.source);
  const base = options.base && locateSource(options.base);
  const recipe = { name: basename(source), source, base, format, prompt, windowChars, quantization };
  return prepareModel(recipe, cacheAccess(options), out && resolve(out));
}

function checkOptions(options: ConvertOptions): void {
  const check = <T>(
    name: keyof ConvertOptions,
    type: string,
    expected: string,
    accepts: (value: T) => boolean,
  ) => {
    const value = options?.[name];
    if (value === undefined && name !== "source") return;
    if (typeof value === type && accepts(value as T)) return;
    const Kind = typeof value === type ? RangeError : TypeError;
    throw new Kind(`Expected ${expected} for ${name}, received ${inspect(value, { maxStringLength: 80 })}`);
  };
  const checkChoice = (name: keyof ConvertOptions, choices: readonly string[]) =>
    check(name, "string", `one of ${choices.join(", ")}`, (value: string) => choices.includes(value));

  check("source", "string", "a folder or a hub repository", Boolean);
  check("base", "string", "a folder or a hub repository", Boolean);
  check("out", "string", "a path that ends in .gguf", isGgufPath);
  check(
    "prompt",
    "string",
    "a text that holds {text} once",
    (text: string) => text.split("{text}").length === 2,
  );
  check(
    "windowChars",
    "number",
    "a positive integer",
    (count: number) => Number.isSafeInteger(count) && count > 0,
  );
  checkChoice("format", REPLY_FORMATS);
  checkChoice("quantization", QUANTIZATIONS);
}
