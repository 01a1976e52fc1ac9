import { invalidFile, unsupportedFeature } from "../file-errors";
import type { Metadata } from "./gguf-header";
import { CHOOSE_ANOTHER_BASE, type NetworkConfig } from "./network-config";
import type { StoredTensor } from "./safetensors";

export interface PlacedTensor {
  /** Its name in the GGUF. */
  name: string;
  source: StoredTensor;
}

type Slot = [ggufName: string, checkpointName: string, shape: number[]];

// Some checkpoints store what the network derives: rotary frequencies, and a copy of tied embeddings.
const DERIVED = /\.rotary_emb\.inv_freq$|^lm_head\.weight$/;

export function networkMetadata(network: NetworkConfig): Metadata {
  return {
    "general.architecture": "qwen2",
    "qwen2.block_count": { uint32: network.layers },
    "qwen2.context_length": { uint32: network.contextLength },
    "qwen2.embedding_length": { uint32: network.width },
    "qwen2.feed_forward_length": { uint32: network.feedForwardWidth },
    "qwen2.attention.head_count": { uint32: network.heads },
    "qwen2.attention.head_count_kv": { uint32: network.keyValueHeads },
    "qwen2.attention.layer_norm_rms_epsilon": { float32: network.normEpsilon },
    "qwen2.rope.freq_base": { float32: network.ropeBase },
  };
}

/**
 * Gives each tensor of a checkpoint its place in a `qwen2` GGUF; none may be missing, misshapen or left over.
 * That graph pairs rotary dimensions as transformers does, so Q and K need no permutation.
 */
export function placeTensors(
  network: NetworkConfig,
  stored: Map<string, StoredTensor>,
  path: string,
): PlacedTensor[] {
  const unplaced = new Map(stored);
  const placed = Array.from(slots(network), ([name, checkpointName, shape]) => {
    const source = stored.get(checkpointName);
    if (!source) throw invalidFile(path, `lacks ${checkpointName}`);
    if (source.shape.join() !== shape.join()) {
      const shapes = `${source.shape.join("×")} where config.json implies ${shape.join("×")}`;
      throw invalidFile(source.path, `has ${checkpointName} as ${shapes}`);
    }
    unplaced.delete(checkpointName);
    return { name, source };
  });
  const extra = [...unplaced.values()].find(({ name }) => !DERIVED.test(name));
  if (extra)
    throw unsupportedFeature(extra.path, `the tensor ${JSON.stringify(extra.name)}`, CHOOSE_ANOTHER_BASE);
  return placed;
}

function* slots(network: NetworkConfig): Generator<Slot> {
  const { width, feedForwardWidth, vocabularySize } = network;
  const keyWidth = (width / network.heads) * network.keyValueHeads;

  yield ["token_embd.weight", "model.embed_tokens.weight", [vocabularySize, width]];
  for (let layer = 0; layer < network.layers; layer++) {
    const [to, from] = [`blk.${layer}`, `model.layers.${layer}`];
    yield [`${to}.attn_norm.weight`, `${from}.input_layernorm.weight`, [width]];
    for (const [part, rows] of Object.entries({ q: width, k: keyWidth, v: keyWidth })) {
      yield [`${to}.attn_${part}.weight`, `${from}.self_attn.${part}_proj.weight`, [rows, width]];
      if (network.hasBiases) yield [`${to}.attn_${part}.bias`, `${from}.self_attn.${part}_proj.bias`, [rows]];
    }
    yield [`${to}.attn_output.weight`, `${from}.self_attn.o_proj.weight`, [width, width]];
    yield [`${to}.ffn_norm.weight`, `${from}.post_attention_layernorm.weight`, [width]];
    yield [`${to}.ffn_gate.weight`, `${from}.mlp.gate_proj.weight`, [feedForwardWidth, width]];
    yield [`${to}.ffn_up.weight`, `${from}.mlp.up_proj.weight`, [feedForwardWidth, width]];
    yield [`${to}.ffn_down.weight`, `${from}.mlp.down_proj.weight`, [width, feedForwardWidth]];
  }
  yield ["output_norm.weight", "model.norm.weight", [width]];
  if (!network.tiedEmbeddings) yield ["output.weight", "lm_head.weight", [vocabularySize, width]];
}
