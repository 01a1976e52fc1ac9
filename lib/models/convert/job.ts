import type { TensorType } from "../../engine/addon";
import type { OnProgress } from "../../progress";
import type { HeadConfig } from "../head-metadata";
import { type OutputTensor, writeGguf } from "./gguf-writer";
import { type AdapterFiles, applyUpdate, listUpdates } from "./lora";
import { readNetworkConfig } from "./network-config";
import { networkMetadata, placeTensors } from "./qwen2";
import { listTensors, readValues } from "./safetensors";
import { convertScan, type ScanInputs } from "./scan";
import { type Codec, embeddingType, LAYOUTS, storedType } from "./tensor-types";
import { type TokenizerFiles, vocabularyMetadata } from "./vocabulary";

export interface BaseFiles extends TokenizerFiles {
  config: string;
  /** One safetensors file, or all the shards. */
  weights: string[];
}

export interface HeadInputs {
  base: BaseFiles;
  adapter: AdapterFiles | undefined;
  config: HeadConfig;
  quantization: TensorType;
}

/**
 * Plain data, so that it can be sent to the engine process. Every path is local.
 * `out` is written in place: the caller renames it, or removes it after a failure.
 */
export type ConversionJob = (HeadInputs | ScanInputs) & { out: string };

const GGML_QUANTIZATION_VERSION = 2;

export function runConversion(job: ConversionJob, codec: Codec, onProgress?: OnProgress): void {
  if ("folder" in job) convertScan(job, codec, onProgress);
  else convertHeads(job, codec, onProgress);
}

/** Merges the adapter into the base and writes a `qwen2` GGUF. */
function convertHeads(job: HeadInputs & { out: string }, codec: Codec, onProgress?: OnProgress): void {
  const { base, adapter, quantization } = job;
  const network = readNetworkConfig(base.config);
  const stored = listTensors(...base.weights);
  const placed = placeTensors(network, stored, base.weights.join(" + "));
  const updates = adapter && listUpdates(adapter, stored);

  const metadata = {
    ...networkMetadata(network),
    "general.file_type": { uint32: LAYOUTS[quantization].fileType },
    "general.quantization_version": { uint32: GGML_QUANTIZATION_VERSION },
    "seamline.config": JSON.stringify(job.config),
    ...vocabularyMetadata(base, network),
  };
  const tensors = placed.map(({ name, source }): OutputTensor => {
    const update = updates?.get(source.name);
    return {
      name,
      shape: source.shape,
      type: storedType(source.shape, name.startsWith("blk.") ? quantization : embeddingType(quantization)),
      values(start, count) {
        const values = readValues(source, codec, start, count);
        if (update) applyUpdate(values, start, update, codec);
        return values;
      },
    };
  });
  writeGguf(job.out, metadata, tensors, codec, onProgress);
}
