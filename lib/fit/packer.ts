import { cutCost } from "./costs";
import type { Margins } from "./margins";
import { cheapestPath, loadOf, type Step } from "./path";
import type { Piece } from "./piece";
import type { Ruler } from "./ruler";
import type { SectionSink } from "./sections";

/** In caps. A cut that is the cheapest this far to either side is final, so an edit's effect stops there. */
const ANCHOR_RADIUS = 1.5;
/** In caps. Text that repeats has no such cut; at this length, the first half of the best path is taken. */
const LONGEST_STRETCH = 8;

/** Divides each section into segments that fit the cap. */
export class Packer implements SectionSink {
  /** Weighing needs a tokenizer, which a short section can do without. */
  private unweighed: Piece[] = [];
  private steps: Step[] = [];
  /** The step that will be a final cut unless a cheaper one comes soon. */
  private anchor: Step | undefined;
  /** Where the last step's tokens were counted to. */
  private weighedTo = 0;

  constructor(
    private readonly ruler: Ruler,
    private readonly margins: Margins,
    private readonly emit: (first: Piece, end: number) => void,
  ) {}

  add(piece: Piece): void {
    const first = this.steps[0]?.piece ?? this.unweighed.at(0);
    if (first && !this.ruler.hasCap) first.end = piece.end;
    else this.unweighed.push(piece);
    if (first && piece.end - first.start > this.ruler.likelyToFit) this.weigh();
  }

  endSection(): void {
    const first = this.steps[0]?.piece ?? this.unweighed.at(0);
    if (!first) return;
    const { end } = this.unweighed.at(-1) ?? this.steps[this.steps.length - 1].piece;
    // Estimates must not cut what fits by an exact count.
    if (this.fits(first, end)) this.emit(first, end);
    else {
      this.weigh();
      this.pack(this.steps.length);
    }
    this.unweighed = [];
    this.steps = [];
    this.anchor = undefined;
  }

  private weigh(): void {
    for (const piece of this.unweighed.splice(0)) {
      const tokensBefore = this.steps.at(-1)?.tokensAfter ?? 0;
      const tokensAfter = tokensBefore + this.estimateTokens(piece);
      const cost = this.steps.length > 0 ? cutCost(piece, this.ruler.text) : 0;
      this.steps.push({ piece, cost, tokensBefore, tokensAfter, spare: this.margins.spareAt(piece) });
      this.packWhatIsFinal();
    }
  }

  /** Counted from seam to seam, since a trailing space is a token of its own only at the end of a segment. */
  private estimateTokens({ start, end }: Piece): number {
    const { tokens, options } = this.ruler;
    if (options.maxTokens === Infinity && options.minTokens === 0) return 0;
    const from = this.steps.length > 0 ? this.weighedTo : start;
    this.weighedTo = tokens.seamBefore(end, start) ?? end;
    // Never 0, so that less room always means fewer pieces in the end.
    return Math.max(0.1, tokens.count(from, this.weighedTo) - tokens.overhead);
  }

  private packWhatIsFinal(): void {
    const { options } = this.ruler;
    const last = this.steps[this.steps.length - 1];
    if (this.isCheapestSoFar()) this.anchor = last;
    if (this.anchor && loadOf(this.anchor, last, options) > ANCHOR_RADIUS) {
      this.pack(this.steps.indexOf(this.anchor));
      this.anchor = undefined;
    } else if (loadOf(this.steps[0], last, options) > LONGEST_STRETCH) {
      const half = this.steps.findIndex((step) => loadOf(this.steps[0], step, options) > LONGEST_STRETCH / 2);
      this.pack(this.steps.length, half);
      if (this.anchor && this.steps.indexOf(this.anchor) < 1) this.anchor = undefined;
    }
  }

  /** Whether the cut before the last step is cheaper than all within the radius behind it, and far from the start. */
  private isCheapestSoFar(): boolean {
    const { steps } = this;
    const last = steps.length - 1;
    for (let i = last - 1; i >= 0; i--) {
      if (loadOf(steps[i], steps[last - 1], this.ruler.options) > ANCHOR_RADIUS) return true;
      if (steps[i].cost <= steps[last].cost) return false;
    }
    return false;
  }

  /** Plans the first `count` steps, and emits segments until at least `enough` steps are used. */
  private pack(count: number, enough = count): void {
    const { options } = this.ruler;
    let room = 1;
    let used = 0;
    while (used < enough) {
      const offset = used;
      for (const stop of cheapestPath(this.steps.slice(offset, count), room, options)) {
        const first = this.steps[used];
        const last = this.steps[offset + stop - 1];
        if (first !== last && !this.fits(first.piece, last.piece.end)) {
          // The estimate was too low, so plan the rest again with less room.
          room = 0.97 * Math.min(room, loadOf(first, last, options));
          break;
        }
        this.emit(first.piece, last.piece.end);
        used = offset + stop;
        if (used >= enough) break;
      }
    }
    this.steps.splice(0, used);
  }

  private fits(first: Piece, end: number): boolean {
    return this.ruler.fits(first.start, end, this.margins.spareAt(first));
  }
}
