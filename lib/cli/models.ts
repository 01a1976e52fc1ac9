import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { convertModel, type ConvertOptions } from "../models/convert-model";
import type { PullOptions } from "../models/pull-options";
import { resolveModel } from "../models/resolve";
import { decode } from "./decode";
import { print } from "./output";
import { withProgressBar } from "./progress-bar";
import type { Run } from "./run";

export async function pull(model: string, flags: PullOptions, { signal }: Run): Promise<void> {
  const path = await withProgressBar((onProgress) => resolveModel(model, { ...flags, signal, onProgress }));
  await print(`${path}\n`);
}

/** As a flag, `prompt` is a file's path. */
export type ConvertFlags = Omit<ConvertOptions, "source"> & { encoding?: string };

export async function convert(source: string, flags: ConvertFlags, { signal, fail }: Run): Promise<void> {
  const { encoding, prompt: promptFile, ...options } = flags;
  let prompt: string | undefined;
  try {
    if (promptFile !== undefined) prompt = await text(decode(createReadStream(promptFile), encoding));
  } catch (error) {
    return fail(error, `--prompt ${promptFile}`);
  }
  const path = await withProgressBar((onProgress) =>
    convertModel({ ...options, source, prompt, signal, onProgress }),
  );
  await print(`${path}\n`);
}
