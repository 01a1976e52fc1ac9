import { invalidFile, unsupportedFeature } from "../file-errors";
import { isCount, type JsonObject, positiveInteger, positiveNumber, readObject, sectionOf } from "../json";

/** A Qwen2 network. A Llama network is the same without the attention biases. */
export interface NetworkConfig {
  layers: number;
  width: number;
  feedForwardWidth: number;
  heads: number;
  keyValueHeads: number;
  vocabularySize: number;
  contextLength: number;
  normEpsilon: number;
  ropeBase: number;
  hasBiases: boolean;
  tiedEmbeddings: boolean;
  startToken: number | undefined;
  endToken: number | undefined;
}

export const CHOOSE_ANOTHER_BASE = "Choose an unquantized base of the Qwen2 or SmolLM2 family.";

/** Reads transformers' `config.json`, and refuses what llama.cpp's `qwen2` graph would compute differently. */
export function readNetworkConfig(path: string): NetworkConfig {
  const json = readObject(path);
  const feature = foreignFeature(json);
  if (feature) throw unsupportedFeature(path, feature, CHOOSE_ANOTHER_BASE);

  const integer = (key: string, fallback?: number) => positiveInteger(path, key, json[key] ?? fallback);
  const width = integer("hidden_size");
  const heads = integer("num_attention_heads");
  const keyValueHeads = integer("num_key_value_heads", heads);
  if (width % (2 * heads) !== 0 || heads % keyValueHeads !== 0) {
    throw invalidFile(path, "has head counts that do not divide its width");
  }
  if (integer("head_dim", width / heads) !== width / heads) {
    throw unsupportedFeature(path, 'a "head_dim" of its own', CHOOSE_ANOTHER_BASE);
  }
  return {
    layers: integer("num_hidden_layers"),
    width,
    feedForwardWidth: integer("intermediate_size"),
    heads,
    keyValueHeads,
    vocabularySize: integer("vocab_size"),
    contextLength: integer("max_position_embeddings"),
    normEpsilon: positiveNumber(path, "rms_norm_eps", json.rms_norm_eps ?? 1e-6),
    ropeBase: positiveNumber(path, "rope_theta", ropeOf(json).rope_theta ?? json.rope_theta ?? 10_000),
    hasBiases: json.model_type === "qwen2",
    tiedEmbeddings: json.tie_word_embeddings === true,
    startToken: [json.bos_token_id].flat().find(isCount),
    endToken: [json.eos_token_id].flat().find(isCount),
  };
}

// transformers 5 renamed the section, and moved `rope_theta` into it.
function ropeOf(json: JsonObject): JsonObject {
  return sectionOf(json.rope_scaling ?? json.rope_parameters);
}

function foreignFeature(json: JsonObject): string | undefined {
  const rope = ropeOf(json);
  const settings: [key: string, value: unknown, allowed: unknown[]][] = [
    ["model_type", json.model_type ?? null, ["qwen2", "llama"]],
    ["hidden_act", json.hidden_act ?? "silu", ["silu"]],
    ["rope_type", rope.rope_type ?? rope.type ?? "default", ["default"]],
    ["partial_rotary_factor", rope.partial_rotary_factor ?? json.partial_rotary_factor ?? 1, [1]],
  ];
  const odd = settings.find(([, value, allowed]) => !allowed.includes(value));
  if (odd) return `"${odd[0]}": ${JSON.stringify(odd[1])}`;

  const switches = ["quantization_config", "use_sliding_window", "rope_interleaved", "mlp_bias"];
  // In a Llama network this one also gives the output projection a bias.
  if (json.model_type === "llama") switches.push("attention_bias");
  const key = switches.find((name) => json[name]);
  return key && `"${key}"`;
}
