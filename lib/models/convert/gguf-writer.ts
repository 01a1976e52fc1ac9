import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import type { OnProgress } from "../../progress";
import { explainWriteError } from "../file-errors";
import { encodeHeader, type Metadata, paddingAfter, type TensorInfo } from "./gguf-header";
import { byteCount, type Codec, valueCount } from "./tensor-types";

export interface OutputTensor extends TensorInfo {
  /** `count` values from index `start` of the flattened tensor. Both are always whole rows. */
  values(start: number, count: number): Float32Array;
}

const SLICE_VALUES = 1 << 20;

/** Writes a GGUF of any architecture, holding only a slice of one tensor at a time. */
export function writeGguf(
  path: string,
  metadata: Metadata,
  tensors: OutputTensor[],
  codec: Pick<Codec, "quantize">,
  onProgress?: OnProgress,
): void {
  let file: number | undefined;
  try {
    file = openSync(path, "w");
    writeFileSync(file, encodeHeader(metadata, tensors));
    for (const [index, tensor] of tensors.entries()) {
      writeTensor(file, tensor, codec);
      onProgress?.({ phase: "convert", done: index + 1, total: tensors.length });
    }
    fsyncSync(file);
  } catch (error) {
    throw explainWriteError(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function writeTensor(file: number, tensor: OutputTensor, codec: Pick<Codec, "quantize">): void {
  const total = valueCount(tensor.shape);
  const rowLength = tensor.shape[tensor.shape.length - 1];
  const step = Math.ceil(SLICE_VALUES / rowLength) * rowLength;
  for (let start = 0; start < total; start += step) {
    const values = tensor.values(start, Math.min(step, total - start));
    writeFileSync(file, codec.quantize(values, rowLength, tensor.type));
  }
  writeFileSync(file, Buffer.alloc(paddingAfter(byteCount(total, tensor.type))));
}
