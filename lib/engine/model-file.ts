import { messageOf, SeamlineError } from "../errors";
import { REPLY_FORMATS } from "../models/head-metadata";
import { loadAddon, loggedErrors, type Addon } from "./addon";
import type { ModelConfig } from "./protocol";

export type Metadata = ReturnType<Addon["readMetadata"]>;

/** Reads what a GGUF file says about itself, and refuses one that Seamline didn't write. */
export function readModelFile(path: string): { config: ModelConfig; metadata: Metadata } {
  const addon = loadAddon();
  let metadata: Metadata;
  let config: Partial<ModelConfig> | null;
  try {
    addon.takeLog();
    metadata = addon.readMetadata(path);
    config = JSON.parse(String(metadata["seamline.config"] ?? null)) as typeof config;
  } catch (error) {
    throw damaged(path, loggedErrors(addon) || messageOf(error));
  }
  if (!config) {
    throw new SeamlineError(
      "MODEL_INVALID",
      `${path} is a GGUF file, but not a segmenter. Make one with \`seamline convert\`.`,
    );
  }
  if (config.version !== 1) {
    throw new SeamlineError(
      "MODEL_UNSUPPORTED",
      `${path} was written by a later version of Seamline. Upgrade, or convert the model again.`,
    );
  }
  if (!isComplete(config)) throw damaged(path, "its settings are incomplete");
  return { config, metadata };
}

export function damaged(path: string, reason: string): SeamlineError {
  return new SeamlineError(
    "MODEL_INVALID",
    `${path} is damaged or is not a model (${reason}). Delete it, and pull or convert the model again.`,
  );
}

function isComplete(config: Partial<ModelConfig>): config is ModelConfig {
  if (!(Number(config.windowChars) > 0)) return false;
  if (config.kind === "scan") return Boolean(config.unitTokens && config.reaches && config.thresholds);
  return (
    config.kind === "heads" &&
    REPLY_FORMATS.some((format) => format === config.format) &&
    String(config.prompt).includes("{text}") &&
    typeof config.endBias === "number" &&
    typeof config.priorWeight === "number"
  );
}
