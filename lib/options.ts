import {
  checkBoolean,
  checkChoice,
  checkFunction,
  checkInteger,
  checkOptions,
  checkSignal,
  invalid,
  optional,
} from "./check";
import type { OnProgress } from "./progress";
import type { Format } from "./text/candidates";
import { ENCODINGS, type Tokenizer } from "./text/tokens";
import { LEVEL_STRENGTH, type Level } from "./text/unit";

export interface SegmentOptions {
  /** A hard cap on a segment's tokens. `Infinity` lifts it. Default: 512, or none if `maxChars` is given. */
  maxTokens?: number;
  /** A hard cap on a segment's length in UTF-16 code units. Default: none. */
  maxChars?: number;
  /** A soft floor in tokens: a shorter segment joins a neighbour if the cap allows. Default: none. */
  minTokens?: number;
  /**
   * A soft floor in UTF-16 code units. Default: a small one that spares sections with a heading and a body,
   * or none if `minTokens` is given. A floor that you set applies to those sections too.
   */
  minChars?: number;
  /** How tokens are counted: an encoding's name, or a synchronous function. Default: `"cl100k_base"`. */
  tokenizer?: Tokenizer;
  /** Which breaks cut without a cap forcing it; `"chapter"` is top-level sections only. Default: `"section"`. */
  level?: Level;
  /** `"text"` sees no headings, code, tables or lists. Default: `"markdown"`, which also suits most plain text. */
  format?: Format;
  /**
   * Moves each `start` back by up to this much, inside the cap. In characters if `maxChars` is the only cap,
   * and otherwise in tokens. Default: 0.
   */
  overlap?: number;
  /** Fills `context` with the heading path and a split table's header. It counts toward the cap. Default: false. */
  context?: boolean;
  /** For head models: `"guided"` lets them cut only at candidates, `"free"` aligns what they write. Default: `"guided"`. */
  decoding?: "guided" | "free";
  /** Stops the work, and rejects with the signal's reason. Default: none. */
  signal?: AbortSignal;
  /** Told how many characters are done. Default: none. */
  onProgress?: OnProgress;
}

/** Checked options with every default applied. A cap that is off is `Infinity`, and a floor 0. */
export interface ResolvedOptions extends Required<Omit<SegmentOptions, "signal" | "onProgress">> {
  signal: AbortSignal | undefined;
  onProgress: OnProgress | undefined;
  overlapUnit: "tokens" | "chars";
  /** True for the default floor, which doesn't override the author's headings. */
  floorSparesSections: boolean;
  /** Whether segments carry `tokens`. Off unless the caller spoke of tokens, since a tokenizer is slow to load. */
  reportsTokens: boolean;
}

export const DEFAULT_MAX_TOKENS = 512;
export const DEFAULT_MIN_CHARS = 40;

export const SEGMENT_OPTION_NAMES = [
  "maxTokens",
  "maxChars",
  "minTokens",
  "minChars",
  "tokenizer",
  "level",
  "format",
  "overlap",
  "context",
  "decoding",
  "signal",
  "onProgress",
] as const satisfies readonly (keyof SegmentOptions)[];

const SYNONYMS = {
  chunkSize: "maxTokens or maxChars",
  maxLength: "maxTokens or maxChars",
  chunkOverlap: "overlap",
  lengthFunction: "tokenizer",
  encoding: "tokenizer",
  abortSignal: "signal",
  model: "to pass it to Segmenter.load",
};

const LEVELS = Object.keys(LEVEL_STRENGTH) as Level[];
const CAP = { min: 1, orInfinity: true };

/** `defaults.minChars` is the floor to use if the caller sets none. */
export function resolveOptions(
  options?: SegmentOptions,
  defaults: { minChars?: number } = {},
): ResolvedOptions {
  const given = checkOptions(options, SEGMENT_OPTION_NAMES, SYNONYMS);
  const maxChars = optional(checkInteger, "maxChars", given.maxChars, CAP) ?? Infinity;
  const maxTokens =
    optional(checkInteger, "maxTokens", given.maxTokens, CAP) ??
    (given.maxChars === undefined ? DEFAULT_MAX_TOKENS : Infinity);
  const hasOwnFloor = given.minChars !== undefined || given.minTokens !== undefined;
  const overlapUnit = maxTokens === Infinity && given.maxChars !== undefined ? "chars" : "tokens";
  const overlapCap = overlapUnit === "chars" ? maxChars : maxTokens;
  // No more than about a quarter of the cap.
  const defaultFloor = Math.min(DEFAULT_MIN_CHARS, Math.floor(maxChars / 4), maxTokens);

  return {
    maxTokens,
    maxChars,
    minTokens: optional(checkInteger, "minTokens", given.minTokens, { min: 0, max: maxTokens }) ?? 0,
    minChars:
      optional(checkInteger, "minChars", given.minChars, { min: 0, max: maxChars }) ??
      (hasOwnFloor ? 0 : (defaults.minChars ?? defaultFloor)),
    floorSparesSections: !hasOwnFloor,
    tokenizer: optional(checkTokenizer, "tokenizer", given.tokenizer) ?? "cl100k_base",
    reportsTokens:
      Number.isFinite(given.maxTokens) || Boolean(given.minTokens) || given.tokenizer !== undefined,
    level: optional(checkChoice<Level>, "level", given.level, LEVELS) ?? "section",
    format: optional(checkChoice<Format>, "format", given.format, ["markdown", "text"]) ?? "markdown",
    overlap: optional(checkInteger, "overlap", given.overlap, { min: 0, max: overlapCap - 1 }) ?? 0,
    overlapUnit,
    context: optional(checkBoolean, "context", given.context) ?? false,
    decoding:
      optional(checkChoice<"guided" | "free">, "decoding", given.decoding, ["guided", "free"]) ?? "guided",
    signal: optional(checkSignal, "signal", given.signal),
    onProgress: optional(checkFunction<OnProgress>, "onProgress", given.onProgress),
  };
}

function checkTokenizer(name: string, value: Tokenizer): Tokenizer {
  if (typeof value === "function" || ENCODINGS.includes(value)) return value;
  const expected = `${ENCODINGS.map((encoding) => `'${encoding}'`).join(", ")} or a function that counts tokens`;
  throw invalid(name, expected, value, typeof value === "string" ? RangeError : TypeError);
}
