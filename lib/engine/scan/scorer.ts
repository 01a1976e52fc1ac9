import { SCORER_KEY_PREFIX } from "../../models/scan-metadata";
import { loadAddon } from "../addon";
import type { Metadata } from "../model-file";

type Layer = (input: Float32Array, relu: boolean) => Float32Array;

/**
 * The network above the encoder; train/seamline_train/scan_model.py defines it. Each block compares every unit
 * with its neighbours at one distance, so a unit's score depends only on those within the sum of the reaches.
 */
export class Scorer {
  private readonly width: number;
  private readonly input: Layer;
  private readonly blocks: { reach: number; up: Layer; down: Layer }[];
  private readonly output: Layer;

  constructor(metadata: Metadata, reaches: number[]) {
    const addon = loadAddon();
    const read = (name: string) => {
      const bytes = metadata[SCORER_KEY_PREFIX + name];
      if (typeof bytes !== "object") throw new Error(`it lacks the scorer's ${name}`);
      return addon.dequantize(bytes, "f16");
    };
    const layer = (name: string): Layer => {
      const [weights, bias] = [read(`${name}.weight`), read(`${name}.bias`)];
      return (input, relu) => addon.dense(input, weights, bias, relu);
    };
    this.width = read("input.bias").length;
    this.input = layer("input");
    this.blocks = reaches.map((reach, i) => ({ reach, up: layer(`up.${i}`), down: layer(`down.${i}`) }));
    this.output = layer("output");
  }

  /** From each unit's pooled hidden states to its row of features. */
  project(pooled: Float32Array): Float32Array {
    return this.input(pooled, false);
  }

  score(features: Float32Array): Float32Array {
    const state = features.slice();
    for (const { reach, up, down } of this.blocks) {
      const change = down(up(this.withNeighbours(this.normalize(state), reach), true), false);
      for (let i = 0; i < state.length; i++) state[i] += change[i];
    }
    return this.output(this.normalize(state), false).map((logit) => 1 / (1 + Math.exp(-logit)));
  }

  private normalize(rows: Float32Array): Float32Array {
    const result = new Float32Array(rows.length);
    for (let start = 0; start < rows.length; start += this.width) {
      const end = start + this.width;
      let squares = 0;
      for (let i = start; i < end; i++) squares += rows[i] * rows[i];
      const scale = 1 / Math.sqrt(squares / this.width + 1e-5);
      for (let i = start; i < end; i++) result[i] = rows[i] * scale;
    }
    return result;
  }

  /** Each row becomes: itself, the row before, the row after, and itself times the row before. */
  private withNeighbours(rows: Float32Array, reach: number): Float32Array {
    const { width } = this;
    const distance = reach * width;
    const result = new Float32Array(4 * rows.length);
    for (let start = 0; start < rows.length; start += width) {
      for (let from = start, to = 4 * start; from < start + width; from++, to++) {
        const before = from >= distance ? rows[from - distance] : 0;
        result[to] = rows[from];
        result[to + width] = before;
        result[to + 2 * width] = from + distance < rows.length ? rows[from + distance] : 0;
        result[to + 3 * width] = rows[from] * before;
      }
    }
    return result;
  }
}
