import { join } from "node:path";
import type { TensorType } from "../../engine/addon";
import type { OnProgress } from "../../progress";
import { invalidFile, unsupportedFeature } from "../file-errors";
import { positiveInteger, positiveNumber, readObject, type JsonObject } from "../json";
import { SCORER_KEY_PREFIX } from "../scan-metadata";
import { encoderVocabulary } from "./encoder-vocabulary";
import type { Metadata } from "./gguf-header";
import { writeGguf, type OutputTensor } from "./gguf-writer";
import { listTensors, readValues } from "./safetensors";
import { LAYOUTS, storedType, type Codec } from "./tensor-types";

/** `folder` is what the scan trainer exports. */
export interface ScanInputs {
  folder: string;
  quantization: TensorType;
}

/** From transformers' names to llama.cpp's. The rest of a name is the same in both. */
const NAMES: [RegExp, string][] = [
  [/^embeddings\.word_embeddings/, "token_embd"],
  [/^embeddings\.position_embeddings/, "position_embd"],
  [/^embeddings\.token_type_embeddings/, "token_types"],
  [/^embeddings\.LayerNorm/, "token_embd_norm"],
  [/^encoder\.layer\.(\d+)\.attention\.self\.([qkv])\w+/, "blk.$1.attn_$2"],
  [/^encoder\.layer\.(\d+)\.attention\.output\.dense/, "blk.$1.attn_output"],
  [/^encoder\.layer\.(\d+)\.attention\.output\.LayerNorm/, "blk.$1.attn_output_norm"],
  [/^encoder\.layer\.(\d+)\.intermediate\.dense/, "blk.$1.ffn_up"],
  [/^encoder\.layer\.(\d+)\.output\.dense/, "blk.$1.ffn_down"],
  [/^encoder\.layer\.(\d+)\.output\.LayerNorm/, "blk.$1.layer_output_norm"],
];

/** These are added to the embeddings, not multiplied, and are small. */
const UNQUANTIZED: Record<string, TensorType | undefined> = {
  "position_embd.weight": "f16",
  "token_types.weight": "f32",
};

/** Writes a trained scan model as a `bert` GGUF, with its scorer in the metadata. */
export function convertScan(job: ScanInputs & { out: string }, codec: Codec, onProgress?: OnProgress): void {
  const { folder, quantization, out } = job;
  const { startToken, endToken, ...config } = readObject(join(folder, "seamline.json"));
  const metadata: Metadata = {
    ...encoderMetadata(join(folder, "config.json")),
    "general.file_type": { uint32: LAYOUTS[quantization].fileType },
    "seamline.config": JSON.stringify({ version: 1, ...config }),
    ...encoderVocabulary(join(folder, "tokenizer.json"), Number(startToken), Number(endToken)),
  };

  const tensors: OutputTensor[] = [];
  for (const source of listTensors(join(folder, "model.safetensors")).values()) {
    const { shape } = source;
    if (source.name.startsWith("scorer.")) {
      const values = readValues(source, codec);
      metadata[source.name.replace("scorer.", SCORER_KEY_PREFIX)] = codec.quantize(
        values,
        values.length,
        "f16",
      );
      continue;
    }
    const rename = NAMES.find(([pattern]) => pattern.test(source.name));
    if (!rename) throw invalidFile(source.path, `holds an unknown tensor, ${JSON.stringify(source.name)}`);
    const name = source.name.replace(...rename);
    const type = UNQUANTIZED[name] ?? storedType(shape, quantization);
    tensors.push({ name, shape, type, values: (start, count) => readValues(source, codec, start, count) });
  }
  writeGguf(out, metadata, tensors, codec, onProgress);
}

function encoderMetadata(path: string): Metadata {
  const config: JsonObject = readObject(path);
  if (config.model_type !== "bert") {
    const feature = `the architecture ${JSON.stringify(config.model_type)}`;
    throw unsupportedFeature(
      path,
      feature,
      "Train on a BERT encoder, such as MiniLM; this one can be its teacher.",
    );
  }
  const count = (key: string) => ({ uint32: positiveInteger(path, key, config[key]) });
  return {
    "general.architecture": "bert",
    "bert.block_count": count("num_hidden_layers"),
    "bert.context_length": count("max_position_embeddings"),
    "bert.embedding_length": count("hidden_size"),
    "bert.feed_forward_length": count("intermediate_size"),
    "bert.attention.head_count": count("num_attention_heads"),
    "bert.attention.layer_norm_epsilon": {
      float32: positiveNumber(path, "layer_norm_eps", config.layer_norm_eps),
    },
    "bert.attention.causal": false,
    "tokenizer.ggml.token_type_count": count("type_vocab_size"),
  };
}
