import type { Addon, TensorType } from "../../engine/addon";

export type Codec = Pick<Addon, "quantize" | "dequantize">;

interface Layout {
  /** ggml's `ggml_type`. */
  id: number;
  /** llama.cpp's `llama_ftype` for a file that is mostly of this type. */
  fileType: number;
  blockValues: number;
  blockBytes: number;
}

export const LAYOUTS: Record<TensorType, Layout> = {
  f32: { id: 0, fileType: 0, blockValues: 1, blockBytes: 4 },
  f16: { id: 1, fileType: 1, blockValues: 1, blockBytes: 2 },
  bf16: { id: 30, fileType: 32, blockValues: 1, blockBytes: 2 },
  q8_0: { id: 8, fileType: 7, blockValues: 32, blockBytes: 34 },
  q4_0: { id: 2, fileType: 2, blockValues: 32, blockBytes: 18 },
  iq4_nl: { id: 20, fileType: 25, blockValues: 32, blockBytes: 18 },
};

export const QUANTIZATIONS = Object.keys(LAYOUTS) as TensorType[];

export function valueCount(shape: readonly number[]): number {
  return shape.reduce((count, length) => count * length, 1);
}

export function byteCount(values: number, type: TensorType): number {
  return (values / LAYOUTS[type].blockValues) * LAYOUTS[type].blockBytes;
}

/** The type to store a tensor in: ggml needs vectors in f32, and whole blocks in each row. */
export function storedType(shape: readonly number[], wanted: TensorType): TensorType {
  if (shape.length === 1) return "f32";
  return shape[shape.length - 1] % LAYOUTS[wanted].blockValues === 0 ? wanted : "f16";
}

/** Embeddings lose the most to quantization, so they keep at least eight bits. */
export function embeddingType(wanted: TensorType): TensorType {
  return LAYOUTS[wanted].blockValues > 1 ? "q8_0" : wanted;
}
