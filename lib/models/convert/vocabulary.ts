import { invalidFile, unsupportedFeature } from "../file-errors";
import { isCount, type JsonObject, readObject, sectionOf } from "../json";
import type { Metadata } from "./gguf-header";
import { CHOOSE_ANOTHER_BASE, type NetworkConfig } from "./network-config";
import { preTokenizerName } from "./pre-tokenizer";

export interface TokenizerFiles {
  tokenizer: string;
  tokenizerConfig: string | undefined;
}

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5 };

/** The `tokenizer.ggml.*` keys for a byte-level BPE tokenizer. */
export function vocabularyMetadata(files: TokenizerFiles, network: NetworkConfig): Metadata {
  const path = files.tokenizer;
  const json = readObject(path);
  const pre = preTokenizerName(path, json);
  const { tokens, types } = readTokens(path, json, network.vocabularySize);

  // Training ends a reply with the tokenizer's end token, so its word counts before the network's.
  const settings = files.tokenizerConfig ? readObject(files.tokenizerConfig) : {};
  const idOf = (token: unknown, fallback: number | undefined) => {
    const named = tokens.indexOf((sectionOf(token).content ?? token) as string);
    return [named, fallback].find((id) => isCount(id) && id < tokens.length);
  };
  const end = idOf(settings.eos_token, network.endToken);
  if (end === undefined)
    throw unsupportedFeature(path, "a vocabulary without an end token", CHOOSE_ANOTHER_BASE);

  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": pre,
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": readMerges(path, json),
    "tokenizer.ggml.bos_token_id": { uint32: idOf(settings.bos_token, network.startToken) ?? end },
    "tokenizer.ggml.eos_token_id": { uint32: end },
    "tokenizer.ggml.add_bos_token": false,
  };
}

function readTokens(path: string, json: JsonObject, size: number): { tokens: string[]; types: Int32Array } {
  // Embedding matrices are often padded beyond the tokenizer's last id.
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = new Int32Array(size).fill(TOKEN_TYPES.unused);
  const place = (text: unknown, id: unknown, type: number) => {
    if (typeof text !== "string" || !isCount(id) || id >= size) {
      throw invalidFile(path, `has a token outside the model's vocabulary of ${size}`);
    }
    tokens[id] = text;
    types[id] = type;
  };

  const vocabulary = sectionOf(sectionOf(json.model).vocab);
  for (const text in vocabulary) place(text, vocabulary[text], TOKEN_TYPES.normal);
  for (const { content, id, special } of [json.added_tokens ?? []].flat().map(sectionOf)) {
    place(content, id, special ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined);
  }
  // llama.cpp asserts that spellings are distinct.
  if (new Set(tokens).size < size) throw invalidFile(path, "gives one token two ids");
  if (!types.includes(TOKEN_TYPES.normal)) throw invalidFile(path, "has no vocabulary");
  return { tokens, types };
}

function readMerges(path: string, json: JsonObject): string[] {
  const { merges } = sectionOf(json.model);
  if (!Array.isArray(merges)) throw invalidFile(path, "has no merges");
  // Older files write "a b", newer ones ["a", "b"].
  return merges.map((merge: unknown) => {
    const parts = [merge].flat();
    const text = parts.every((part) => typeof part === "string") ? parts.join(" ") : "";
    if (!/^[^ ]+ [^ ]+$/.test(text)) throw invalidFile(path, "has a malformed merge");
    return text;
  });
}
