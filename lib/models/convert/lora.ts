import { invalidFile, unsupportedFeature } from "../file-errors";
import { SeamlineError } from "../../errors";
import { MERGE_WITH_PEFT, readAdapterConfig } from "./adapter-config";
import { listTensors, readValues, type StoredTensor } from "./safetensors";
import type { Codec } from "./tensor-types";

export interface AdapterFiles {
  config: string;
  weights: string;
}

/** A weight gains `scale` × `up` × `down`. */
export interface LoraUpdate {
  down: StoredTensor;
  up: StoredTensor;
  scale: number;
}

const FACTOR_NAME = /^base_model\.model\.(model\.layers\.\d+\.\w+\.\w+_proj)\.lora_[AB]\.weight$/;

/** An adapter's updates, by the name of the base's tensor. Every tensor of the adapter must find a use. */
export function listUpdates(files: AdapterFiles, base: Map<string, StoredTensor>): Map<string, LoraUpdate> {
  const config = readAdapterConfig(files.config);
  const factors = listTensors(files.weights);
  if (factors.size === 0) throw invalidFile(files.weights, "holds no tensors");

  const updates = new Map<string, LoraUpdate>();
  for (const name of factors.keys()) {
    const module = FACTOR_NAME.exec(name)?.[1];
    if (!module)
      throw unsupportedFeature(files.weights, `the tensor ${JSON.stringify(name)}`, MERGE_WITH_PEFT);
    const [down, up] = ["A", "B"].map((side) =>
      factors.get(`base_model.model.${module}.lora_${side}.weight`),
    );
    if (!down || !up) throw invalidFile(files.weights, `has only one of the two factors for ${module}`);

    const { rank, scale } = config.settingsOf(module);
    if (down.shape[0] !== rank) throw invalidFile(files.config, `does not give ${module} its weights' rank`);
    const [rows, columns] = base.get(`${module}.weight`)?.shape ?? [];
    if (down.shape.join() !== `${rank},${columns}` || up.shape.join() !== `${rows},${rank}`) {
      throw new SeamlineError(
        "MODEL_INVALID",
        `${files.weights} does not fit the base at ${module}. Give the model that it was trained on as the base.`,
      );
    }
    updates.set(`${module}.weight`, { down, up, scale });
  }
  return updates;
}

/** Adds the update to `values`, which are whole rows of the weight from its flat index `start`. */
export function applyUpdate(values: Float32Array, start: number, update: LoraUpdate, codec: Codec): void {
  const [rank, columns] = update.down.shape;
  const rows = values.length / columns;
  const down = readValues(update.down, codec);
  const up = readValues(update.up, codec, (start / columns) * rank, rows * rank);
  for (let row = 0; row < rows; row++) {
    const target = values.subarray(row * columns, (row + 1) * columns);
    for (let k = 0; k < rank; k++) {
      const factor = update.scale * up[row * rank + k];
      const from = k * columns;
      for (let column = 0; column < columns; column++) target[column] += factor * down[from + column];
    }
  }
}
