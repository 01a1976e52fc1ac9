import { SeamlineError } from "../errors";

export const FILES = {
  config: "config.json",
  weights: "model.safetensors",
  shardIndex: "model.safetensors.index.json",
  tokenizer: "tokenizer.json",
  tokenizerConfig: "tokenizer_config.json",
  adapterConfig: "adapter_config.json",
  adapterWeights: "adapter_model.safetensors",
  settings: "seamline.json",
};

/** Where a model's or an adapter's files come from: a folder or a hub repository. */
export interface Source {
  /** An absolute path, or `owner/name`. */
  name: string;
  /** Differs whenever the files do. */
  identity(): Promise<string>;
  /** The file's local path, after any download; undefined if the source has no such file. */
  find(file: string): Promise<string | undefined>;
}

export async function requireFile(source: Source, file: string): Promise<string> {
  const path = await source.find(file);
  if (path === undefined) throw missingFile(source.name, file);
  return path;
}

export function missingFile(sourceName: string, file: string): SeamlineError {
  return new SeamlineError(
    "MODEL_NOT_FOUND",
    `Found no ${file} in ${sourceName}. Name a folder or hub repository that holds a transformers model or a PEFT adapter, saved as safetensors.`,
  );
}
