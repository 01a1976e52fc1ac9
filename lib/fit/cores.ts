import { isBlank, isGraphemeStart } from "../text/characters";
import type { Break } from "../text/unit";
import type { Core, Range } from "./piece";
import type { Ruler } from "./ruler";

/** Without a cap, a longer block may be cut between its lines, so that a stream never stalls. */
export const LONGEST_UNCAPPED_BLOCK = 32_768;

export interface CoreSink {
  add(core: Core): void;
  /** Only white space lies between the last core and `offset`. */
  skipTo(offset: number): void;
}

interface BlockSearch {
  depth: number;
  /** The number of units so far. */
  length: number;
  /** The number of characters at which to ask again whether it fits. */
  checkAt: number;
}

/** Joins the units of each block that fits the cap. In one that doesn't, it tries the blocks inside. */
export class CoreFinder {
  private queue: Break[] = [];
  private front = 0;
  /** The search for the end of the block that starts at the front. */
  private block: BlockSearch | undefined;

  constructor(
    private readonly ruler: Ruler,
    private readonly sink: CoreSink,
  ) {}

  push(next: Break): void {
    this.queue.push(next);
    this.advance(false);
  }

  end(): void {
    this.advance(true);
  }

  private advance(ended: boolean): void {
    while (this.front < this.queue.length) {
      const opening = this.queue[this.front];
      const { unit } = opening;
      if (isBlank(unit.text)) {
        this.sink.skipTo(this.endOf(1));
        this.front++;
        continue;
      }
      const block = (this.block ??= this.searchAt(unit.depth + 1));
      const solid = block.depth <= unit.innerDepth;
      if (solid && !this.findBlockEnd(block) && !ended) break;

      const end = this.endOf(block.length);
      const visible = this.trim(unit.start, end);
      if (solid && !this.fitsAsBlock(visible, end)) {
        this.block = this.searchAt(block.depth + 1);
        continue;
      }
      this.sink.add({ start: visible.start, end: visible.end, opening, solid });
      this.front += block.length;
      this.block = undefined;
    }
    if (this.front > 0) this.queue = this.queue.slice(this.front);
    this.front = 0;
  }

  private searchAt(depth: number): BlockSearch {
    return { depth, length: 1, checkAt: Math.min(this.ruler.likelyToFit, LONGEST_UNCAPPED_BLOCK) };
  }

  /** Extends the block until it ends or is too long. False if the queue runs out first. */
  private findBlockEnd(block: BlockSearch): boolean {
    const { start } = this.queue[this.front].unit;
    for (; ; block.length++) {
      const end = this.endOf(block.length);
      if (end - start > block.checkAt) {
        const inLongSpace = isBlank(this.queue[this.front + block.length - 1].unit.text);
        if (inLongSpace ? !this.fits(start, end) : !this.fitsAsBlock(this.trim(start, end), end)) return true;
        block.checkAt = 2 * (end - start);
      }
      const next = this.queue.at(this.front + block.length);
      if (!next) return false;
      if (next.unit.depth < block.depth) return true;
    }
  }

  /** White space after a block can move on to the next segment, but it can also lower a token count. */
  private fitsAsBlock(visible: Range, end: number): boolean {
    return this.fits(visible.start, end) || this.fits(visible.start, visible.end);
  }

  private fits(start: number, end: number): boolean {
    return this.ruler.hasCap ? this.ruler.fits(start, end) : end - start <= LONGEST_UNCAPPED_BLOCK;
  }

  private endOf(unitCount: number): number {
    const { unit } = this.queue[this.front + unitCount - 1];
    return unit.start + unit.text.length;
  }

  private trim(start: number, end: number): Range {
    const text = this.ruler.text.slice(start, end);
    const from = text.length - text.trimStart().length;
    const to = text.trimEnd().length;
    // A space can be part of a grapheme, as the base of an accent.
    return {
      start: start + (isGraphemeStart(text, from) ? from : from - 1),
      end: start + (isGraphemeStart(text, to) ? to : to + 1),
    };
  }
}
