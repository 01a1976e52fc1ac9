import { unsupportedFeature } from "../file-errors";
import { readObject, sectionOf } from "../json";
import type { Metadata } from "./gguf-header";

/** llama.cpp's `llama_token_type`. */
const [NORMAL, UNKNOWN, CONTROL] = [1, 2, 3];

/** An encoder's WordPiece or Unigram tokenizer.json, as GGUF metadata. */
export function encoderVocabulary(path: string, startToken: number, endToken: number): Metadata {
  const tokenizer = readObject(path);
  const model = sectionOf(tokenizer.model);
  const normalizer = sectionOf(tokenizer.normalizer);
  const special = new Set((tokenizer.added_tokens as { id: number }[]).map(({ id }) => id));

  const shared = (tokens: string[], unknown: number): Metadata => ({
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": Int32Array.from(tokens, (_, id) =>
      id === unknown ? UNKNOWN : special.has(id) ? CONTROL : NORMAL,
    ),
    "tokenizer.ggml.bos_token_id": { uint32: startToken },
    "tokenizer.ggml.eos_token_id": { uint32: endToken },
    "tokenizer.ggml.unknown_token_id": { uint32: unknown },
  });

  if (model.type === "WordPiece") {
    const ids = model.vocab as Record<string, number>;
    const tokens: string[] = [];
    // llama.cpp marks the pieces that start a word, where WordPiece marks those that continue one.
    for (const [piece, id] of Object.entries(ids)) {
      tokens[id] = special.has(id) ? piece : piece.startsWith("##") ? piece.slice(2) : `▁${piece}`;
    }
    return {
      "tokenizer.ggml.model": "bert",
      ...shared(tokens, ids[String(model.unk_token)]),
      "tokenizer.ggml.normalizer.lowercase": Boolean(normalizer.lowercase),
      "tokenizer.ggml.normalizer.strip_accents": Boolean(normalizer.strip_accents ?? normalizer.lowercase),
    };
  }

  if (model.type === "Unigram" && typeof normalizer.precompiled_charsmap === "string") {
    const pieces = model.vocab as [string, number][];
    return {
      "tokenizer.ggml.model": "t5",
      ...shared(
        pieces.map(([piece]) => piece),
        Number(model.unk_id),
      ),
      "tokenizer.ggml.scores": Float32Array.from(pieces, ([, score]) => score),
      "tokenizer.ggml.add_space_prefix": true,
      "tokenizer.ggml.remove_extra_whitespaces": true,
      "tokenizer.ggml.precompiled_charsmap": Buffer.from(normalizer.precompiled_charsmap, "base64"),
    };
  }
  throw unsupportedFeature(
    path,
    `this ${String(model.type)} tokenizer`,
    "Use WordPiece, or XLM-RoBERTa's Unigram.",
  );
}
