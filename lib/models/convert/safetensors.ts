import type { TensorType } from "../../engine/addon";
import { invalidFile, unsupportedFeature } from "../file-errors";
import { isCount, parseObject, sectionOf } from "../json";
import { fileSize, readBytes } from "../read-bytes";
import { byteCount, type Codec, valueCount } from "./tensor-types";

export interface StoredTensor {
  path: string;
  name: string;
  dtype: string;
  /** Outermost dimension first, as in PyTorch. */
  shape: number[];
  /** Where its bytes start in the file. */
  position: number;
}

const FLOAT_TYPES = new Map<string, TensorType>([
  ["F32", "f32"],
  ["F16", "f16"],
  ["BF16", "bf16"],
]);
const LENGTH_BYTES = 8;
// The format allows 100 MB, which would cost far more than that once parsed. Real headers are under 1 MB.
const MAX_HEADER_BYTES = 16 << 20;

/** The tensors of a checkpoint's safetensors files, by name. Reads only the headers. */
export function listTensors(...paths: string[]): Map<string, StoredTensor> {
  const tensors = new Map<string, StoredTensor>();
  for (const tensor of paths.flatMap(readHeader)) {
    if (tensors.has(tensor.name)) throw invalidFile(tensor.path, `repeats ${JSON.stringify(tensor.name)}`);
    tensors.set(tensor.name, tensor);
  }
  return tensors;
}

/** `count` values from index `start` of the flattened tensor; by default, all of it. */
export function readValues(
  tensor: StoredTensor,
  codec: Pick<Codec, "dequantize">,
  start = 0,
  count = valueCount(tensor.shape) - start,
): Float32Array {
  const { path, name, dtype, position } = tensor;
  const type = FLOAT_TYPES.get(dtype);
  if (!type) {
    throw unsupportedFeature(path, `the type ${JSON.stringify(dtype)}`, "Use weights in BF16, F16 or F32.");
  }
  const values = codec.dequantize(
    readBytes(path, position + byteCount(start, type), byteCount(count, type)),
    type,
  );
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) throw invalidFile(path, `holds ${values[i]} in ${JSON.stringify(name)}`);
  }
  return values;
}

function readHeader(path: string): StoredTensor[] {
  const size = fileSize(path);
  const length = Number(readBytes(path, 0, LENGTH_BYTES).readBigUInt64LE());
  const header = length <= MAX_HEADER_BYTES && parseObject(readBytes(path, LENGTH_BYTES, length).toString());
  if (!header) throw invalidFile(path, "is not a safetensors file (perhaps a web page or a Git LFS pointer)");
  const dataStart = LENGTH_BYTES + length;

  return Object.entries(header)
    .filter(([name]) => name !== "__metadata__")
    .map(([name, entry]) => {
      const { dtype, shape, data_offsets: offsets } = sectionOf(entry);
      const malformed = () => invalidFile(path, `has a malformed entry for ${JSON.stringify(name)}`);
      if (typeof dtype !== "string" || !isCounts(shape) || !isCounts(offsets) || offsets.length !== 2) {
        throw malformed();
      }
      const [start, end] = offsets;
      const type = FLOAT_TYPES.get(dtype);
      if (type && end - start !== byteCount(valueCount(shape), type)) throw malformed();
      if (dataStart + end > size) throw invalidFile(path, "is cut short");
      return { path, name, dtype, shape, position: dataStart + start };
    });
}

function isCounts(value: unknown): value is number[] {
  return Array.isArray(value) && value.every(isCount);
}
