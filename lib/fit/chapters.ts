import { LEVEL_STRENGTH, type Break } from "../text/unit";

/** How many characters to wait for a second heading of level 1. */
const TITLE_REACH = 65_536;
const BELOW_CHAPTER = LEVEL_STRENGTH.chapter - 0.05;

const isUnderTitle = ({ unit }: Break) => unit.topLevel === true && unit.headings.length > 1;

/**
 * The headings under a document's title are its chapters. But what looked like a title is just the first
 * chapter if another heading of its level follows, so those headings are held back until that is known.
 */
export class TitleCheck {
  private held: Break[] = [];
  private decided = false;

  /** Returns the breaks that can go on. */
  push(next: Break): Break[] {
    if (this.decided || (this.held.length === 0 && !isUnderTitle(next))) return [next];
    this.held.push(next);
    if (next.unit.headingLevel === 1) {
      return this.end().map((held) =>
        isUnderTitle(held) ? { ...held, strength: Math.min(held.strength, BELOW_CHAPTER) } : held,
      );
    }
    return next.unit.start - this.held[0].unit.start > TITLE_REACH ? this.end() : [];
  }

  end(): Break[] {
    this.decided = true;
    return this.held.splice(0);
  }
}
