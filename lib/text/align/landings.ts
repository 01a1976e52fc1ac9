import { isGraphemeStart } from "../characters";
import { TYPO } from "./edit-costs";
import { Boundary, type Folded } from "./fold";
import { firstAtLeast } from "../sorted";

/** A head that starts this close after a sentence start has lost its first words. Either limit will do. */
const NEAR = { words: 2, symbols: 10 };
const NEAR_SENTENCE_COST = TYPO / 2;
const MID_SENTENCE_COST = 2.5 * TYPO;
const LOOK_BACK = 64;

/** A line's markup, the punctuation attached to a word's front, or, where there are no spaces, openers. */
const LEAD_IN = /(?:(?<=[\n\r]\s*)[\p{P}\p{S}][\p{P}\p{S} \t]*|(?<=\s)[\p{P}\p{S}]+|[\p{Ps}\p{Pi}¿¡]*)$/u;

export interface Landing {
  /** The first symbol after the cut. */
  position: number;
  cost: number;
}

/** Decides where the cut goes for a copy that starts at a given symbol. */
export class Landings {
  private readonly sentencePositions: Int32Array;

  constructor(
    private readonly text: string,
    private readonly folded: Folded,
    private readonly sentenceStarts: readonly number[],
  ) {
    this.sentencePositions = Int32Array.from(sentenceStarts, (start) => firstAtLeast(folded.offsets, start));
  }

  /** Undefined inside a word. */
  at(position: number): Landing | undefined {
    const sentence: number | undefined =
      this.sentencePositions[firstAtLeast(this.sentencePositions, position + 1) - 1];
    if (sentence === position) return { position, cost: 0 };
    if (this.folded.boundaries[position] === Boundary.Inside) return undefined;
    if (sentence !== undefined && this.isNear(sentence, position)) {
      return { position: sentence, cost: NEAR_SENTENCE_COST };
    }
    return { position, cost: MID_SENTENCE_COST };
  }

  /** The UTF-16 offset of a landing, before any markup or quotes that lead into it. */
  offsetOf(position: number, head: string): number {
    const first = firstAtLeast(this.sentencePositions, position);
    const last = firstAtLeast(this.sentencePositions, position + 1) - 1;
    if (first > last) return this.wordOffset(position);

    // A rule or a fence has no letters, so it shares a position with what follows. The head tells which it meant.
    const opening = head.trimStart().split(/\s/, 1)[0];
    const starts = this.sentenceStarts.slice(first, last + 1);
    return starts.findLast((start) => this.text.startsWith(opening, start)) ?? this.sentenceStarts[last];
  }

  private isNear(sentence: number, position: number): boolean {
    if (position - sentence <= NEAR.symbols) return true;
    if (position - sentence > LOOK_BACK) return false;
    const skipped = this.folded.boundaries.subarray(sentence + 1, position);
    return skipped.filter((boundary) => boundary === Boundary.Word).length < NEAR.words;
  }

  private wordOffset(position: number): number {
    const { offsets } = this.folded;
    const from = Math.max(0, offsets[position] - LOOK_BACK);
    let offset = from + this.text.slice(from, offsets[position]).search(LEAD_IN);
    while (!isGraphemeStart(this.text, offset)) offset--;
    return offset;
  }
}
