import { packagePath } from "../paths";

/** What a scan model's GGUF says about itself, as JSON under the key `seamline.config`. */
export interface ScanConfig {
  version: 1;
  kind: "scan";
  /** The mean size of the stretch that the encoder reads at once. */
  windowChars: number;
  /** The encoder reads this many tokens from the start of each unit. */
  unitTokens: number;
  /** For each layer of the scorer, how many units it looks to either side. */
  reaches: number[];
  /** The probabilities at which a break counts as each level. */
  thresholds: { paragraph: number; section: number; chapter: number };
}

/** The most tokens that the encoder reads at once: the positions that BERT models have. */
export const SCAN_WINDOW_TOKENS = 512;

/** The scorer's weights are F16 bytes in the metadata, since llama.cpp refuses tensors that it doesn't know. */
export const SCORER_KEY_PREFIX = "seamline.scorer.";

/** The two files of the embedded model. */
export const SCAN_FILES = {
  english: packagePath("models", "scan", "english.gguf"),
  multilingual: packagePath("models", "scan", "multilingual.gguf"),
};
