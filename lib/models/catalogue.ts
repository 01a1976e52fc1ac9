import type { TensorType } from "../engine/addon";
import { packagePath } from "../paths";
import type { HeadConfig, ReplyFormat } from "./head-metadata";

export const DEFAULT_QUANTIZATION: TensorType = "q4_0";

/** How to make a head model. A source or base is an absolute path or a hub repository. */
export interface Recipe extends Partial<
  Pick<HeadConfig, "format" | "prompt" | "windowChars" | "endBias" | "priorWeight">
> {
  /** Only labels the cached file. */
  name: string;
  source: string;
  /** Default: the one that the adapter names. */
  base?: string;
  quantization?: TensorType;
}

function jina(format: ReplyFormat, suffix: string): Recipe {
  return {
    name: `jina-${format}`,
    source: `jinaai/text-seg-lm-qwen2-0.5b${suffix}`,
    base: "Qwen/Qwen2-0.5B-Instruct",
    format,
    windowChars: 8000,
    endBias: 0,
  };
}

/** The models that are converted on first use. */
export const CATALOGUE: readonly Recipe[] = [
  { name: "simple", source: packagePath("models/heads"), format: "simple" },
  jina("simple", ""),
  jina("topic", "-cot-topic-chunking"),
  jina("summary", "-summary-chunking"),
];

interface Pin {
  commit: string;
  sha256: Record<string, string | undefined>;
}

/** An adapter fits only the weights it was trained on, so our own adapter's base is fixed byte for byte. */
export const PINNED = new Map<string, Pin>([
  [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    {
      commit: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
      sha256: {
        "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
        "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
        "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        "tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
      },
    },
  ],
]);
