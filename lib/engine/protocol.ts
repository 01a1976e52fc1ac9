import type { ErrorCode } from "../errors";
import type { ConversionJob } from "../models/convert/job";
import type { HeadConfig } from "../models/head-metadata";
import type { ScanConfig } from "../models/scan-metadata";
import type { Progress } from "../progress";

export const GPU_BACKENDS = ["cuda", "vulkan", "metal"] as const;
export type GpuBackend = (typeof GPU_BACKENDS)[number];
export type Device = "cpu" | GpuBackend;

/** Every request names its model in full, so that a new engine process needs no history. */
export interface ModelSpec {
  path: string;
  device: Device | "auto";
  threads: number;
  /** Overrides the number of windows that share a batch. */
  sequences?: number;
}

export type ModelConfig = HeadConfig | ScanConfig;

export interface LoadedModel {
  config: ModelConfig;
  device: Device;
  /** How many windows the engine works on at once. */
  sequences: number;
  layers: { total: number; offloaded: number };
}

/** The text of one prompt, as units with their white space collapsed. */
export interface HeadWindow {
  units: string[];
  /** The units that may start a segment, rising. Without it, decoding is free. */
  choices?: number[];
  /** For each unit, another model's log odds that it starts a segment. */
  prior?: number[];
}

export interface Head {
  text: string;
  /** The unit that it starts. Known only in guided decoding. */
  unit?: number;
  /** How sure the model was of this head, from 0 to 1. */
  probability: number;
  topic?: string;
  summary?: string;
}

export interface EngineReport {
  binary: string;
  llamaVersion: string;
  cpu: { library: string; description: string; features: string[] };
  gpus: { device: GpuBackend; name: string; description: string; library: string }[];
  /** The back ends that can't be used, each with the reason. */
  unavailable: { device: GpuBackend; reason: string }[];
  threads: number;
}

/** Each method's argument, the events that it sends while it works, and its result. */
export interface Methods {
  describe: { input: undefined; event: never; result: EngineReport };
  convert: { input: ConversionJob; event: Progress; result: void };
  load: { input: ModelSpec; event: never; result: LoadedModel };
  heads: { input: { model: ModelSpec; window: HeadWindow }; event: Head; result: void };
  /** A row of features for each unit. */
  embed: { input: { model: ModelSpec; units: string[] }; event: never; result: Float32Array };
  /** For each row of features, the probabilities of a paragraph, section and chapter break. */
  score: { input: { model: ModelSpec; features: Float32Array }; event: never; result: Float32Array };
}

export type Method = keyof Methods;

export type Request = { id: number; method: Method; input: unknown } | { id: number; method: "cancel" };

export type Reply =
  | { id: number; event: unknown }
  | { id: number; result: unknown }
  | { id: number; error: { code: ErrorCode; message: string } };
