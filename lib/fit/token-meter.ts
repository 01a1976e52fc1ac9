import { isSeam } from "../text/token-seams";
import { tokenCounter, type CountTokens, type Tokenizer } from "../text/tokens";
import { firstIndex } from "../text/sorted";
import type { TextWindow } from "./text-window";

const SEAM_REACH = 24;

/**
 * Counts the tokens in any range of the window, exactly. For a built-in encoding the counts on
 * both sides of a seam add up, so the text between seams is tokenized once, and only when asked for.
 */
export class TokenMeter {
  readonly countText: CountTokens;
  private readonly isBuiltIn: boolean;
  private readonly seams: number[] = [];
  /** Running totals at the first seams. */
  private readonly totals: number[] = [];
  private emptyCount: number | undefined;
  private last = { start: 0, end: -1, count: 0 };

  constructor(
    private readonly window: TextWindow,
    tokenizer: Tokenizer,
  ) {
    this.countText = tokenCounter(tokenizer);
    this.isBuiltIn = typeof tokenizer === "string";
  }

  /** What the tokenizer adds to every text, such as start and end tokens. */
  get overhead(): number {
    return (this.emptyCount ??= this.countText(""));
  }

  /** Says that ranges are likely to start or end here. */
  expectCut(offset: number): void {
    if (!this.isBuiltIn) return;
    const seam = this.seamBefore(offset, this.seams.at(-1) ?? 0);
    if (seam !== undefined) this.seams.push(seam);
  }

  /** The last seam that is at or just before `offset`, and after `limit`. */
  seamBefore(offset: number, limit: number): number | undefined {
    const from = Math.max(limit, offset - SEAM_REACH, this.window.start);
    const text = this.window.slice(from, offset + 1);
    for (let i = text.length - 1; i > 0; i--) if (isSeam(text, i)) return from + i;
    return undefined;
  }

  count(start: number, end: number): number {
    if (start !== this.last.start || end !== this.last.end)
      this.last = { start, end, count: this.sum(start, end) };
    return this.last.count;
  }

  isAtMost(limit: number, start: number, end: number): boolean {
    if (limit === Infinity) return true;
    // A built-in token is at least one byte long, and a UTF-16 code unit at most three.
    if (this.isBuiltIn && end - start <= limit) {
      if (3 * (end - start) <= limit || Buffer.byteLength(this.window.slice(start, end)) <= limit)
        return true;
    }
    return this.count(start, end) <= limit;
  }

  discardBefore(offset: number): void {
    const count = this.firstSeamFrom(offset);
    this.seams.splice(0, count);
    this.totals.splice(0, count);
  }

  private sum(start: number, end: number): number {
    const { seams, totals } = this;
    const first = this.firstSeamFrom(start);
    const last = this.firstSeamFrom(end + 1) - 1;
    if (first >= last) return this.tokenize(start, end);
    for (let i = totals.length; i <= last; i++) {
      totals.push(i === 0 ? 0 : totals[i - 1] + this.tokenize(seams[i - 1], seams[i]));
    }
    return (
      this.tokenize(start, seams[first]) + totals[last] - totals[first] + this.tokenize(seams[last], end)
    );
  }

  private tokenize(start: number, end: number): number {
    return start < end ? this.countText(this.window.slice(start, end)) : 0;
  }

  private firstSeamFrom(offset: number): number {
    return firstIndex(this.seams.length, (i) => this.seams[i] >= offset);
  }
}
