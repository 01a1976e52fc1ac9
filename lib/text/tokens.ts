import type { countTokens, clearMergeCache } from "gpt-tokenizer/encoding/cl100k_base";
import { invalid } from "../check";
import { WordCache } from "./word-cache";

export const ENCODINGS = ["cl100k_base", "o200k_base"] as const;

export type CountTokens = (text: string) => number;
export type Tokenizer = (typeof ENCODINGS)[number] | CountTokens;

interface Encoding {
  countTokens: typeof countTokens;
  clearMergeCache: typeof clearMergeCache;
}

/* eslint-disable @typescript-eslint/no-require-imports -- A vocabulary takes 0.2 s to load, and many calls need none. */
const LOADERS = {
  cl100k_base: () => require("gpt-tokenizer/encoding/cl100k_base") as Encoding,
  o200k_base: () => require("gpt-tokenizer/encoding/o200k_base") as Encoding,
};
/* eslint-enable @typescript-eslint/no-require-imports */

const SPECIAL_TOKENS_AS_TEXT = { disallowedSpecial: new Set<string>() };
/** The keys of the tokenizer's cache are slices, which keep whole documents alive, so it is cleared this often. */
const CHARACTERS_PER_CACHE = 8_000_000;

const COUNTERS = { cl100k_base: lazyCounter("cl100k_base"), o200k_base: lazyCounter("o200k_base") };

export function tokenCounter(tokenizer: Tokenizer): CountTokens {
  if (typeof tokenizer === "string") return COUNTERS[tokenizer];
  return (text) => {
    const count = tokenizer(text);
    if (Number.isFinite(count) && count >= 0) return count;
    throw invalid("the tokenizer's result", "a number of 0 or more", count);
  };
}

export function preloadDefaultTokenizer(): void {
  COUNTERS.cl100k_base("a");
}

function lazyCounter(name: keyof typeof LOADERS): CountTokens {
  let loaded: { encoding: Encoding; words: WordCache } | undefined;
  let counted = 0;
  const load = () => {
    const encoding = LOADERS[name]();
    return { encoding, words: new WordCache((word) => encoding.countTokens(word, SPECIAL_TOKENS_AS_TEXT)) };
  };
  return (text) => {
    if (!text) return 0;
    loaded ??= load();
    counted += text.length;
    if (counted > CHARACTERS_PER_CACHE) {
      loaded.encoding.clearMergeCache();
      counted = 0;
    }
    return loaded.words.count(text);
  };
}
