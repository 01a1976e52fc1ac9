import { isBlank } from "./characters";
import { findSentenceStart } from "./sentences";
import { firstUnitLength, MAX_UNIT_LENGTH } from "./stretches";
import { makeUnit, splitUnit, type Opening, type Unit } from "./unit";

/** A longer sentence also gets candidates between its words. */
const LONGEST_SENTENCE = 400;
const LOOK_AHEAD = MAX_UNIT_LENGTH + 100;

/** Cuts runs of text (a paragraph, an item, a line of code) into units. */
export class UnitCutter {
  private units: Unit[] = [];
  /** The part of the current run that is not yet cut. */
  private rest = makeUnit(0, "", { gap: "block", headings: [], depth: 0, innerDepth: 0 });
  private hasSentences = true;
  private inStretch = false;
  private blankSoFar = true;

  /** Ends the current run and starts another. */
  open(opening: Opening, hasSentences: boolean): void {
    if (!this.blankSoFar) this.close();
    this.rest = makeUnit(this.rest.start, this.rest.text, opening);
    if (this.blankSoFar) this.rest.gap = "block";
    this.hasSentences = hasSentences;
    this.inStretch = false;
  }

  append(text: string): void {
    this.blankSoFar &&= isBlank(text);
    this.rest.text += text;
    while (this.rest.text.length > LOOK_AHEAD) this.cutOne();
  }

  close(): void {
    while (this.rest.text) this.cutOne();
  }

  /** The finished units. Leading white space is held back, since blank input has none. */
  take(): Unit[] {
    if (this.blankSoFar) return [];
    const { units } = this;
    this.units = [];
    return units;
  }

  private cutOne(): void {
    const { start, text } = this.rest;
    const ahead = text.slice(0, LOOK_AHEAD);
    const sentenceStart = this.hasSentences ? findSentenceStart(ahead) : -1;
    const sentence = sentenceStart < 0 ? ahead : ahead.slice(0, sentenceStart);
    this.inStretch ||= sentence.length > LONGEST_SENTENCE;
    const length = this.inStretch ? firstUnitLength(sentence) : sentence.length;

    const [unit, rest] = splitUnit(this.rest, start + length);
    if (length === sentenceStart) {
      rest.gap = "sentence";
      this.inStretch = false;
    }
    this.units.push(unit);
    this.rest = rest;
  }
}
