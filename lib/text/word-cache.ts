import { seamTables } from "./token-seams";

const SLOT_BITS = 17;
/** A slot holds a word's length, its count and its characters. */
const SLOT_SIZE = 16;
const LONGEST_WORD = SLOT_SIZE - 2;

/** Counts tokens from seam to seam and remembers the answers, which is exact and faster than the tokenizer. */
export class WordCache {
  private readonly slots = new Uint16Array(SLOT_SIZE << SLOT_BITS);

  constructor(private readonly tokenize: (text: string) => number) {}

  count(text: string): number {
    const { opens, closes } = seamTables();
    let total = 0;
    let start = 0;
    let hash = 0;
    let open = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (open & closes[code]) {
        total += this.countWord(text, start, i, hash);
        start = i;
        hash = 0;
      }
      open = opens[code];
      hash = Math.imul(hash ^ code, 0x9e3779b1);
    }
    return total + this.countWord(text, start, text.length, hash);
  }

  private countWord(text: string, start: number, end: number, hash: number): number {
    const { slots } = this;
    const length = end - start;
    if (length > LONGEST_WORD) return this.tokenize(text.slice(start, end));
    const slot = (hash >>> (32 - SLOT_BITS)) * SLOT_SIZE;
    let same = 0;
    while (same < length && slots[slot + 2 + same] === text.charCodeAt(start + same)) same++;
    if (same < length || slots[slot] !== length) {
      slots[slot + 1] = this.tokenize(text.slice(start, end));
      slots[slot] = length;
      for (let i = same; i < length; i++) slots[slot + 2 + i] = text.charCodeAt(start + i);
    }
    return slots[slot + 1];
  }
}
