import { SCAN_WINDOW_TOKENS, type ScanConfig } from "../../models/scan-metadata";
import type { Model } from "../addon";
import { Batch, trimToFit, type Shape } from "../batch";
import type { Metadata } from "../model-file";
import { schedule, type Job, type Worker } from "../scheduler";
import { Scorer } from "./scorer";

interface Window {
  units: string[];
  job: Job<never, Float32Array>;
}

/** Runs a scan model's encoder over windows, in the order they came. */
export class ScanRunner implements Worker {
  readonly windowsAtOnce: number;
  readonly scorer: Scorer;
  private readonly waiting: Window[] = [];

  /** On a CPU one window fills the cores, and alone it gets the same arithmetic every time. */
  static shape(_: unknown, onGpu: boolean, windows = onGpu ? 8 : 1): Shape {
    const tokens = windows * SCAN_WINDOW_TOKENS;
    return { encoder: true, contextTokens: tokens, batchTokens: tokens, sequences: windows };
  }

  constructor(
    private readonly model: Model,
    private readonly config: ScanConfig,
    shape: Shape,
    metadata: Metadata,
  ) {
    this.windowsAtOnce = shape.sequences;
    this.scorer = new Scorer(metadata, config.reaches);
    // A device that can't compute should fail now, while another can still be chosen.
    this.embed([[""]]);
  }

  add(units: string[], job: Window["job"]): void {
    this.waiting.push({ units, job });
    schedule(this);
  }

  step(): boolean {
    const windows = this.waiting.splice(0, this.windowsAtOnce).filter(({ job }) => !job.cancelled);
    try {
      if (windows.length > 0)
        this.embed(windows.map(({ units }) => units)).forEach((f, i) => windows[i].job.finish(f));
    } catch (error) {
      for (const { job } of windows) job.fail(error);
    }
    return this.waiting.length > 0;
  }

  private embed(windows: string[][]): Float32Array[] {
    const batch = new Batch();
    const layouts = windows.map((units, sequence) => {
      const tokens = trimToFit(
        units.map((unit) => this.tokenize(unit)),
        SCAN_WINDOW_TOKENS - 1,
      );
      const firstRow = batch.size + 1;
      batch.add(sequence, 0, [this.model.startToken, ...tokens.flat()]);
      return { firstRow, lengths: tokens.map((unit) => unit.length) };
    });
    const hidden = this.model.encode(...batch.arrays());
    return layouts.map(({ firstRow, lengths }) => this.scorer.project(this.pool(hidden, firstRow, lengths)));
  }

  /** A unit that the vocabulary has nothing for still needs a row. */
  private tokenize(unit: string): number[] {
    const tokens = this.model.tokenize(unit).subarray(0, this.config.unitTokens);
    return tokens.length > 0 ? Array.from(tokens) : [this.model.startToken];
  }

  /** For each unit: the mean of its tokens' states, then its first token's state. */
  private pool(hidden: Float32Array, firstRow: number, lengths: number[]): Float32Array {
    const { width } = this.model;
    const pooled = new Float32Array(lengths.length * 2 * width);
    let from = firstRow * width;
    lengths.forEach((length, unit) => {
      const to = unit * 2 * width;
      pooled.set(hidden.subarray(from, from + width), to + width);
      for (let token = 0; token < length; token++) {
        for (let i = 0; i < width; i++) pooled[to + i] += hidden[from++];
      }
      for (let i = 0; i < width; i++) pooled[to + i] /= length;
    });
    return pooled;
  }
}
