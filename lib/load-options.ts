import {
  checkBoolean,
  checkChoice,
  checkFunction,
  checkInteger,
  checkOptions,
  checkSignal,
  checkString,
  optional,
} from "./check";
import { GPU_BACKENDS, type Device } from "./engine/protocol";
import { defaultThreads } from "./engine/threads";
import type { PullOptions } from "./models/pull-options";
import type { OnProgress } from "./progress";

export interface LoadOptions extends PullOptions {
  /** A model's name, or the path of a `.gguf` file from `seamline convert`. Default: `"scan"`. */
  model?: string;
  /** `"auto"` takes a working GPU if there is one. A named GPU back end that can't run is an error. Default: `"auto"`. */
  device?: Device | "auto";
  /** CPU threads for the model. Default: one for each physical core, within a container's quota, up to 16. */
  threads?: number;
  /**
   * After this many idle milliseconds the engine process exits and frees its memory; the next call starts it again.
   * `Infinity` keeps it. Default: five minutes.
   */
  idleTimeout?: number;
}

export type ResolvedLoadOptions = ReturnType<typeof resolveLoadOptions>;

const NAMES = ["model", "device", "threads", "cacheDir", "offline", "idleTimeout", "onProgress", "signal"];
const SYNONYMS = {
  gpu: "device",
  modelPath: "model",
  maxTokens: "to pass it to segment",
  maxChars: "to pass it to segment",
};
const DEVICES = ["auto", "cpu", ...GPU_BACKENDS] as const;
/** The most that ggml and `setTimeout` allow. */
const MOST_THREADS = 512;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

export function resolveLoadOptions(options?: LoadOptions) {
  const given = checkOptions(options, NAMES, SYNONYMS);
  const timeouts = { min: 0, max: LONGEST_TIMEOUT, orInfinity: true };
  return {
    model: optional(checkString, "model", given.model) ?? "scan",
    device: optional(checkChoice<Device | "auto">, "device", given.device, DEVICES) ?? "auto",
    threads:
      optional(checkInteger, "threads", given.threads, { min: 1, max: MOST_THREADS }) ?? defaultThreads(),
    idleTimeout: optional(checkInteger, "idleTimeout", given.idleTimeout, timeouts) ?? 300_000,
    cacheDir: optional(checkString, "cacheDir", given.cacheDir),
    offline: optional(checkBoolean, "offline", given.offline),
    signal: optional(checkSignal, "signal", given.signal),
    onProgress: optional(checkFunction<OnProgress>, "onProgress", given.onProgress),
  };
}
