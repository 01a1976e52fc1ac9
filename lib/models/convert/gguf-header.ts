import type { TensorType } from "../../engine/addon";
import { byteCount, LAYOUTS, valueCount } from "./tensor-types";

/** llama.cpp checks each key's exact type, so a number says which it has. */
export type MetadataValue =
  | string
  | boolean
  | { uint32: number }
  | { float32: number }
  | string[]
  | Uint8Array
  | Int32Array
  | Float32Array;

export type Metadata = Record<string, MetadataValue>;

export interface TensorInfo {
  name: string;
  /** Outermost dimension first, as in PyTorch. */
  shape: number[];
  type: TensorType;
}

const VERSION = 3;
const ALIGNMENT = 32;
const TAGS = {
  Uint8Array: 0,
  uint32: 4,
  Int32Array: 5,
  float32: 6,
  Float32Array: 6,
  boolean: 7,
  string: 8,
  array: 9,
};

/** How many zeros bring `length` bytes to GGUF's alignment. */
export function paddingAfter(length: number): number {
  return (ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT;
}

/** All of a GGUF file before the first tensor's data. */
export function encodeHeader(metadata: Metadata, tensors: TensorInfo[]): Buffer {
  const entries = Object.entries(metadata);
  const parts: Buffer[] = [
    Buffer.from("GGUF"),
    uint32(VERSION),
    uint64(tensors.length),
    uint64(entries.length),
  ];
  for (const [key, value] of entries) parts.push(string(key), ...taggedValue(value));

  let offset = 0;
  for (const { name, shape, type } of tensors) {
    parts.push(string(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    parts.push(uint32(LAYOUTS[type].id), uint64(offset));
    offset += byteCount(valueCount(shape), type);
    offset += paddingAfter(offset);
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, Buffer.alloc(paddingAfter(header.length))]);
}

function taggedValue(value: MetadataValue): Buffer[] {
  if (typeof value === "string") return [uint32(TAGS.string), string(value)];
  if (typeof value === "boolean") return [uint32(TAGS.boolean), Buffer.of(Number(value))];
  if ("uint32" in value) return [uint32(TAGS.uint32), uint32(value.uint32)];
  if ("float32" in value) return [uint32(TAGS.float32), bytesOf(Float32Array.of(value.float32))];
  const [tag, items] = Array.isArray(value)
    ? [TAGS.string, Buffer.concat(value.map(string))]
    : [TAGS[value[Symbol.toStringTag]], bytesOf(value)];
  return [uint32(TAGS.array), uint32(tag), uint64(value.length), items];
}

function string(text: string): Buffer {
  const bytes = Buffer.from(text);
  return Buffer.concat([uint64(bytes.length), bytes]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function uint64(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}

function bytesOf(values: ArrayBufferView): Buffer {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength);
}
