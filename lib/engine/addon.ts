import { dirname } from "node:path";
import { messageOf, SeamlineError } from "../errors";
import { findDependency, packagePath, version } from "../paths";

export type TensorType = "f32" | "f16" | "bf16" | "q8_0" | "q4_0" | "iq4_nl";

export interface DeviceInfo {
  /** ggml's name, such as `CPU` or `CUDA0`. */
  name: string;
  description: string;
  backend: string;
  features: string[];
}

export interface ModelOptions {
  /** The name of the device that takes every layer. Without it, the CPU. */
  gpu?: string;
  threads: number;
  encoder: boolean;
  /** The size of the cache that all sequences share. */
  contextTokens: number;
  batchTokens: number;
  sequences: number;
}

/**
 * Weights with one context. A batch is three arrays, with an entry for each token,
 * and its results are overwritten by the next batch's.
 */
export interface Model {
  readonly width: number;
  readonly startToken: number;
  readonly endToken: number;
  /** Special tokens' spellings are plain text. Keep pieces short: long runs overflow the tokenizer's stack. */
  tokenize(text: string): Int32Array;
  /** A token's UTF-8 bytes; none for a control token. */
  piece(token: number): Uint8Array;
  /** Returns the logits at `rows`, at most one for each sequence. After a throw, the batch's sequences must be cleared. */
  decode(tokens: Int32Array, positions: Int32Array, sequences: Int32Array, rows: Int32Array): Float32Array[];
  /** Returns `width` hidden values for each token. */
  encode(tokens: Int32Array, positions: Int32Array, sequences: Int32Array): Float32Array;
  /** Shares the cached tokens; nothing is copied. */
  copySequence(from: number, to: number): void;
  clearSequence(sequence: number): void;
  free(): void;
}

/** The whole native surface. Only the engine process may load it. */
export interface Addon {
  version(): string;
  /** What llama.cpp has logged since the last call, with `error: ` before each error. */
  takeLog(): string;
  /** Loads the CPU variant in `folder` that suits this machine best. False if none loads. */
  loadBestBackends(folder: string): boolean;
  loadBackend(path: string): boolean;
  devices(): DeviceInfo[];
  /** A GGUF file's strings and byte arrays. */
  readMetadata(path: string): Record<string, string | Uint8Array | undefined>;
  Model: new (path: string, options: ModelOptions) => Model;
  quantize(values: Float32Array, rowLength: number, type: TensorType): Uint8Array;
  dequantize(bytes: Uint8Array, type: TensorType): Float32Array;
  /** A linear layer on the CPU, over each row of `input`. `weights` has a row for each entry of `bias`. */
  dense(input: Float32Array, weights: Float32Array, bias: Float32Array, relu: boolean): Float32Array;
}

export interface Binary {
  addon: Addon;
  path: string;
  cpuLibrary: string;
}

let binary: Binary | undefined;

/** The addon with its CPU back end, loaded on first call. */
export function loadBinary(): Binary {
  try {
    return (binary ??= openBinary());
  } catch (cause) {
    throw new SeamlineError(
      "ADDON_UNAVAILABLE",
      `Seamline's native addon did not load on ${process.platform}-${process.arch}: ${messageOf(cause).trim()}.\n` +
        "Install Seamline again with its optional dependencies, or build it: run `npm install && npm pack` in a clone " +
        'of Seamline, and install the tarball. `align` and the model "rules" work without it.',
      { cause },
    );
  }
}

export function loadAddon(): Addon {
  return loadBinary().addon;
}

/** A checkout, or a tarball packed from one, holds its binary. A release has a package for each platform. */
function findBinary(): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the loader has no types
  const loader = require("node-gyp-build") as { path(root: string): string };
  try {
    return loader.path(packagePath());
  } catch (error) {
    const name = `seamline-${process.platform}-${process.arch}`;
    const found = findDependency(name);
    if (found?.version === version) return loader.path(found.folder);
    const state = found ? `is version ${found.version}, not ${version}` : "is not installed";
    throw new Error(`it has no binary for this system, and the optional package ${name} ${state}`, {
      cause: error,
    });
  }
}

function openBinary(): Binary {
  const path = findBinary();
  const holder = { exports: {} as Addon };
  process.dlopen(holder, path);
  const addon = holder.exports;
  if (!addon.loadBestBackends(dirname(path))) throw new Error(`no CPU back end beside ${path} loads`);
  const cpuLibrary = /loaded CPU backend from (.*)/.exec(addon.takeLog())?.[1] ?? "unknown";
  return { addon, path, cpuLibrary };
}

/** The errors that llama.cpp has logged since the log was last taken, in one line. */
export function loggedErrors(addon: Addon): string {
  const errors = addon.takeLog().matchAll(/^error: (?:\w+: )?(.+)/gm);
  return [...new Set(Array.from(errors, (match) => match[1]))].join("; ");
}
