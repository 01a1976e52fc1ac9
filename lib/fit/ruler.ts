import { invalid } from "../check";
import type { ResolvedOptions } from "../options";
import type { Unit } from "../text/unit";
import { TextWindow } from "./text-window";
import { TokenMeter } from "./token-meter";

export interface Size {
  chars: number;
  tokens: number;
}

export const NO_SIZE: Size = { chars: 0, tokens: 0 };

/** Holds the text that is not yet emitted, and measures ranges of it against the caps and floors. */
export class Ruler {
  readonly text = new TextWindow();
  readonly tokens: TokenMeter;
  readonly hasCap: boolean;
  /** A length at which it is worth asking whether a growing range still fits. */
  readonly likelyToFit: number;
  private readonly countsTokens: boolean;

  constructor(readonly options: ResolvedOptions) {
    const { maxChars, maxTokens, minTokens, reportsTokens, tokenizer } = options;
    this.tokens = new TokenMeter(this.text, tokenizer);
    this.likelyToFit = Math.min(maxChars, maxTokens);
    this.hasCap = this.likelyToFit < Infinity;
    this.countsTokens = maxTokens < Infinity || minTokens > 0 || reportsTokens;
  }

  append(unit: Unit): void {
    this.text.append(unit.text);
    if (this.countsTokens) this.tokens.expectCut(unit.start);
  }

  discardBefore(offset: number): void {
    this.text.discardBefore(offset);
    this.tokens.discardBefore(offset);
  }

  /** Whether the range is within the caps, with `spare` left over. */
  fits(start: number, end: number, spare = NO_SIZE): boolean {
    const { maxChars, maxTokens } = this.options;
    return (
      end - start + spare.chars <= maxChars && this.tokens.isAtMost(maxTokens - spare.tokens, start, end)
    );
  }

  /** Whether the range is within the caps after `prefix`, counted both apart and joined. */
  fitsAfter(prefix: string, start: number, end: number): boolean {
    if (!prefix) return this.fits(start, end);
    return (
      this.fits(start, end, this.sizeOf(prefix)) &&
      (this.options.maxTokens === Infinity ||
        this.load(this.sizeOf(prefix + this.text.slice(start, end))) <= 1)
    );
  }

  reachesFloor(start: number, end: number): boolean {
    const { minChars, minTokens } = this.options;
    return end - start >= minChars && (minTokens === 0 || this.tokens.count(start, end) >= minTokens);
  }

  /** Counts tokens only if they are capped. */
  sizeOf(text: string): Size {
    return {
      chars: text.length,
      tokens: this.options.maxTokens < Infinity ? this.tokens.countText(text) : 0,
    };
  }

  /** A size as a share of the tighter cap. */
  load({ chars, tokens }: Size): number {
    return Math.max(chars / this.options.maxChars, tokens / this.options.maxTokens);
  }

  /** The error for one character that is over a cap. */
  capTooSmall(start: number, end: number): Error {
    const name = end - start > this.options.maxChars ? "maxChars" : "maxTokens";
    const size = name === "maxChars" ? end - start : this.tokens.count(start, end);
    const expected = `at least ${size}, the size of the character at offset ${start},`;
    return invalid(name, expected, this.options[name], RangeError);
  }
}
