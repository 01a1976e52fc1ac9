const AFTER_VISIBLE = 1;
const AFTER_LINE_BREAK = 2;
const AFTER_LETTER = 4;

interface SeamTables {
  opens: Uint8Array;
  closes: Uint8Array;
}

let tables: SeamTables | undefined;

/** For each character, the kinds of seam that can follow it (`opens`) and that can come before it (`closes`). */
export function seamTables(): SeamTables {
  if (tables) return tables;
  const opens = new Uint8Array(0x10000).fill(AFTER_VISIBLE);
  const closes = new Uint8Array(0x10000).fill(AFTER_LINE_BREAK);
  const each = (ranges: string, set: (code: number) => void) => {
    for (const [, from, to = from] of ranges.matchAll(/(.)(?:–(.))?/gs)) {
      for (let code = from.charCodeAt(0); code <= to.charCodeAt(0); code++) set(code);
    }
  };
  each(
    "\t–\r \x85\xa0\u1680\u2000–\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
    (code) => (opens[code] = closes[code] = 0),
  );
  each(
    "A–Za–z0–9\u0400–\u045f\u3041–\u3096\u30a1–\u30fa\u4e00–\u9fa5",
    (code) => (opens[code] |= AFTER_LETTER),
  );
  // An apostrophe can be part of a word's token, and a slash part of a line break's.
  each("\r\n!–&(–/:–@[–`{–~、。，！？", (code) => (closes[code] |= AFTER_LETTER));
  closes["/".charCodeAt(0)] = AFTER_LETTER;
  opens["\n".charCodeAt(0)] = AFTER_LINE_BREAK;
  closes[" ".charCodeAt(0)] = AFTER_VISIBLE;
  return (tables = { opens, closes });
}

/**
 * A seam is a place that no token of either built-in encoding spans, whatever surrounds it, so that the counts
 * on its two sides add up: between something visible and a space, a line break and something visible, or a
 * letter and punctuation.
 */
export function isSeam(text: string, index: number): boolean {
  const { opens, closes } = seamTables();
  return (opens[text.charCodeAt(index - 1)] & closes[text.charCodeAt(index)]) !== 0;
}
