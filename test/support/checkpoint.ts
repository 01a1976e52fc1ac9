// A tiny random Qwen2 checkpoint and LoRA adapter, in the files that transformers and PEFT save.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export type Files = Record<string, Buffer>;
export type Tensors = Record<string, { shape: number[]; values: number[] }>;
type Json = Record<string, unknown>;

export const RANK = 4;
const WIDTH = 64;
const KEY_WIDTH = 32;
const FEED_FORWARD = 96;
const VOCABULARY = 288;
const LAYERS = ["model.layers.0", "model.layers.1"];
const PROJECTIONS = {
  "self_attn.q_proj": [WIDTH, WIDTH],
  "self_attn.k_proj": [KEY_WIDTH, WIDTH],
  "self_attn.v_proj": [KEY_WIDTH, WIDTH],
  "self_attn.o_proj": [WIDTH, WIDTH],
  "mlp.gate_proj": [FEED_FORWARD, WIDTH],
  "mlp.up_proj": [FEED_FORWARD, WIDTH],
  "mlp.down_proj": [WIDTH, FEED_FORWARD],
};

export function json(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function writeFolder(folder: string, files: Files): string {
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

/** Values are small multiples of 1/32, so every float type and any order of addition is exact. */
function randomTensors(shapes: [string, number[]][], seed: number): Tensors {
  let state = seed;
  const next = () => (((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 28) - 8) / 32;
  const fill = (shape: number[]) => Array.from({ length: shape.reduce((a, b) => a * b) }, next);
  return Object.fromEntries(shapes.map(([name, shape]) => [name, { shape, values: fill(shape) }]));
}

export function baseTensors(): Tensors {
  const shapes: [string, number[]][] = [
    ["model.embed_tokens.weight", [VOCABULARY, WIDTH]],
    ["model.norm.weight", [WIDTH]],
  ];
  for (const layer of LAYERS) {
    shapes.push(
      [`${layer}.input_layernorm.weight`, [WIDTH]],
      [`${layer}.post_attention_layernorm.weight`, [WIDTH]],
    );
    for (const [name, shape] of Object.entries(PROJECTIONS)) {
      shapes.push([`${layer}.${name}.weight`, shape]);
      if (/[qkv]_proj/.test(name)) shapes.push([`${layer}.${name}.bias`, [shape[0]]]);
    }
  }
  return randomTensors(shapes, 1);
}

export function adapterTensors(seed = 2, rankOf: (module: string) => number = () => RANK): Tensors {
  const shapes = LAYERS.flatMap((layer) =>
    Object.entries(PROJECTIONS).flatMap(([name, [rows, columns]]): [string, number[]][] => {
      const rank = rankOf(`${layer}.${name}`);
      return [
        [`base_model.model.${layer}.${name}.lora_A.weight`, [rank, columns]],
        [`base_model.model.${layer}.${name}.lora_B.weight`, [rows, rank]],
      ];
    }),
  );
  return randomTensors(shapes, seed);
}

export function safetensors(tensors: Tensors, dtype: "F32" | "F16" | "BF16" = "BF16"): Buffer {
  const header: Json = { __metadata__: { format: "pt" } };
  let offset = 0;
  const data = Object.entries(tensors).map(([name, { shape, values }]) => {
    const bits = new Uint32Array(Float32Array.from(values).buffer);
    const stored =
      dtype === "F32" ? bits : Uint16Array.from(bits, dtype === "F16" ? halfBits : (word) => word >>> 16);
    header[name] = { dtype, shape, data_offsets: [offset, (offset += stored.byteLength)] };
    return Buffer.from(stored.buffer);
  });
  return withHeader(header, Buffer.concat(data));
}

export function withHeader(header: unknown, data: Buffer): Buffer {
  const length = Buffer.alloc(8);
  length.writeUInt32LE(json(header).length);
  return Buffer.concat([length, json(header), data]);
}

/** For zero and normal values that half precision holds exactly. */
function halfBits(word: number): number {
  return word === 0 ? 0 : ((word >>> 16) & 0x8000) | (((word & 0x7fffffff) >>> 13) - ((127 - 15) << 10));
}

export function networkConfig(changes: Json = {}): Buffer {
  return json({
    architectures: ["Qwen2ForCausalLM"],
    model_type: "qwen2",
    hidden_act: "silu",
    hidden_size: WIDTH,
    intermediate_size: FEED_FORWARD,
    num_hidden_layers: LAYERS.length,
    num_attention_heads: 2,
    num_key_value_heads: 1,
    max_position_embeddings: 32768,
    rms_norm_eps: 1e-6,
    rope_theta: 1e6,
    sliding_window: 32768,
    use_sliding_window: false,
    tie_word_embeddings: true,
    vocab_size: VOCABULARY,
    ...changes,
  });
}

export function tokenizer(changes: Json = {}): Buffer {
  // Byte-level BPE spells each byte as a printable character.
  const isPrintable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  let spare = 256;
  const bytes = Array.from({ length: 256 }, (_, byte) =>
    String.fromCharCode(isPrintable(byte) ? byte : spare++),
  );
  const merges = ["Ġ t", "h e", "Ġt he", "i n", "Ġ a"];
  const tokens = [...bytes, ...merges.map((merge) => merge.replace(" ", ""))];
  const Regex = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, use_regex: false };
  return json({
    added_tokens: ["<|endoftext|>", "<|im_start|>", "<|im_end|>"].map((content, i) => ({
      id: tokens.length + i,
      content,
      special: true,
    })),
    normalizer: { type: "NFC" },
    pre_tokenizer: {
      type: "Sequence",
      pretokenizers: [{ type: "Split", pattern: { Regex }, behavior: "Isolated", invert: false }, byteLevel],
    },
    post_processor: byteLevel,
    model: { type: "BPE", vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges },
    ...changes,
  });
}

export function baseFiles(): Files {
  return {
    "config.json": networkConfig(),
    "model.safetensors": safetensors(baseTensors()),
    "tokenizer.json": tokenizer(),
    "tokenizer_config.json": json({ bos_token: null, eos_token: "<|im_end|>", pad_token: "<|endoftext|>" }),
  };
}

/** The same base with its weights in two shards. */
export function shardedFiles(
  shards = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"],
): Files {
  const files = baseFiles();
  delete files["model.safetensors"];
  const entries = Object.entries(baseTensors());
  for (const [index, shard] of shards.entries()) {
    files[shard] = safetensors(Object.fromEntries(entries.filter((_, i) => i % shards.length === index)));
  }
  const map = Object.fromEntries(entries.map(([name], i) => [name, shards[i % shards.length]]));
  return { ...files, "model.safetensors.index.json": json({ weight_map: map }) };
}

export function adapterFiles(changes: Json = {}, tensors = adapterTensors()): Files {
  return {
    "adapter_config.json": json({
      peft_type: "LORA",
      task_type: "CAUSAL_LM",
      base_model_name_or_path: "Qwen/Qwen2-0.5B-Instruct",
      r: RANK,
      lora_alpha: 2 * RANK,
      bias: "none",
      init_lora_weights: true,
      modules_to_save: null,
      rank_pattern: {},
      alpha_pattern: {},
      use_dora: false,
      use_rslora: false,
      target_modules: Object.keys(PROJECTIONS).map((name) => name.split(".")[1]),
      ...changes,
    }),
    "adapter_model.safetensors": safetensors(tensors, "F32"),
  };
}
