import { isGraphemeStart, isSpaceAt, isUnspacedAt, isWordStart } from "../text/characters";
import { findSentenceStart } from "../text/sentences";
import type { Unit } from "../text/unit";
import type { Piece, Range } from "./piece";
import { NO_SIZE, type Ruler, type Size } from "./ruler";
import { greatestAllowed } from "./search";

/** Segments are made smaller for a context that takes up to this share of the cap. */
const LARGEST_CONTEXT_LOAD = 0.5;
/** Too long for a word, so an overlap may start inside it. */
const LONG_RUN = /\S{30}$/;

/** Overlap and context: what goes in front of a segment's own text, as far as the cap allows. */
export class Margins {
  /** The blocks that an overlap must not start inside. */
  private solids: Range[] = [];
  private readonly overlap: Size;
  private lastContext = { text: "", size: NO_SIZE };

  constructor(private readonly ruler: Ruler) {
    const { overlap, overlapUnit } = ruler.options;
    this.overlap = { ...NO_SIZE, [overlapUnit]: overlap };
  }

  protect(block: Range): void {
    if (this.ruler.options.overlap > 0) this.solids.push(block);
  }

  /** The room to leave in a segment that starts with this piece. */
  spareAt({ start, opening }: Piece): Size {
    const overlap = start > 0 ? this.overlap : NO_SIZE;
    if (!this.ruler.options.context) return overlap;
    const context = this.plannedContextSize(opening.unit);
    return { chars: overlap.chars + context.chars, tokens: overlap.tokens + context.tokens };
  }

  /** The fullest context that fits before the range. */
  contextFor(unit: Unit, { start, end }: Range): string {
    return contextsOf(unit).find((context) => this.ruler.fitsAfter(context, start, end)) ?? "";
  }

  /** Where the range starts with its overlap: after `limit`, and at a sentence or else a word if there is one. */
  overlapStart({ start, end }: Range, limit: number, context: string): number {
    const { ruler } = this;
    const { overlap, overlapUnit } = ruler.options;
    if (overlap === 0 || start === 0) return start;
    this.solids = this.solids.filter((block) => block.end > limit);
    const allows = (from: number) =>
      (overlapUnit === "chars" ? start - from <= overlap : ruler.tokens.isAtMost(overlap, from, start)) &&
      ruler.fitsAfter(context, from, end);

    const text = ruler.text.slice(limit, start);
    const earliest = text.length - greatestAllowed(text.length - 1, (amount) => allows(start - amount));
    for (const index of startsIn(text, earliest)) {
      const from = limit + index;
      if (!this.solids.some((block) => block.start < from && from < block.end) && allows(from)) return from;
    }
    return start;
  }

  private plannedContextSize(unit: Unit): Size {
    const contexts = contextsOf(unit);
    if (contexts[0] !== this.lastContext.text) {
      const sizes = contexts.map((context) => this.ruler.sizeOf(context));
      const size = sizes.find((size) => this.ruler.load(size) <= LARGEST_CONTEXT_LOAD) ?? NO_SIZE;
      this.lastContext = { text: contexts[0], size };
    }
    return this.lastContext.size;
  }
}

/** From the fullest to the shortest: outer headings go first, and the table's header last. */
function contextsOf({ headings, tableHeader }: Unit): string[] {
  const header = tableHeader ? `${tableHeader}\n` : "";
  const withPath = headings.map((_, i) => `${headings.slice(i).join(" > ")}\n\n${header}`);
  return header ? [...withPath, header] : withPath;
}

/** Places from `earliest` on for an overlap to start, best first. */
function* startsIn(text: string, earliest: number): Generator<number> {
  const lookFrom = Math.max(0, earliest - 20);
  const sentence = lookFrom + findSentenceStart(text.slice(lookFrom));
  if (sentence >= earliest && sentence <= (earliest + text.length) / 2) yield sentence;

  const isInsideWord = (index: number) => !isSpaceAt(text, index) && isGraphemeStart(text, index);
  for (let index = earliest; index < text.length; index++) {
    if (isWordStart(text, index) || (isUnspacedAt(text, index) && isInsideWord(index))) yield index;
  }
  if (!LONG_RUN.test(text.trimEnd().slice(-60))) return;
  for (let index = earliest; index < text.length; index++) if (isInsideWord(index)) yield index;
}
