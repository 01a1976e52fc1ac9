import { isCharacterStart } from "../text/characters";
import type { Break } from "../text/unit";
import type { CoreSink } from "./cores";
import type { Core, Piece } from "./piece";
import type { Ruler } from "./ruler";
import { greatestAllowed } from "./search";
import { breakWithin, partsOf, wordsOf } from "./subdivide";

const MOST_LEADS = 32;

/**
 * Turns cores into pieces that fit: it gives each its white space, joins headings to
 * what follows them, and divides whatever is over the cap.
 */
export class PieceMaker implements CoreSink {
  /** The last core, whose trailing white space may not be over yet. */
  private waiting: Core | undefined;
  /** Headings and left-over white space, which want to join the next core. */
  private leads: Piece[] = [];
  /** White space that the next piece takes if it can. */
  private strayBlank: Piece | undefined;
  /** Everything before this offset is in a piece or a lead. */
  private placed = 0;
  private lastOpening: Break | undefined;
  private checkedTo = 0;

  constructor(
    private readonly ruler: Ruler,
    private readonly emit: (piece: Piece) => void,
  ) {}

  add(core: Core): void {
    const { attached } = core.opening.unit;
    // Front matter has no heading above it, and is not worth breaking a sentence for.
    const followsHeading = attached === true && Boolean(this.waiting?.opening.unit.headings.length);
    this.lastOpening ??= core.opening;
    this.placeWaiting(core.start, followsHeading);
    this.leadWithBlank(core.start);
    this.waiting = core;
  }

  skipTo(offset: number): void {
    // Asking only when the run has doubled keeps the work linear.
    const start = this.waiting?.start ?? this.placed;
    if (!this.lastOpening || offset - start < 2 * (this.checkedTo - start)) return;
    this.checkedTo = offset;
    if (!this.ruler.fits(start, offset)) this.placeWaiting(offset, false);
  }

  end(): void {
    if (!this.lastOpening) return;
    const { end } = this.ruler.text;
    this.placeWaiting(end, false);
    this.leadWithBlank(end);
    this.releaseLeads();
    if (this.strayBlank) this.emit(this.strayBlank);
  }

  private placeWaiting(end: number, isLead: boolean): void {
    if (this.waiting) this.place(this.waiting, end, isLead);
    this.waiting = undefined;
    this.shedBlank(end);
  }

  /** Places a core with as much as fits of the white space up to `end`. */
  private place(core: Core, end: number, isLead: boolean): void {
    const { ruler } = this;
    const start = this.leads[0]?.start ?? core.start;
    if (ruler.fits(start, end)) return this.accept(core, end, isLead);

    const fitsWithoutSpace = ruler.fits(start, core.end);
    if (!core.solid) {
      const words = wordsOf(core, ruler);
      const keepsSpace = () => ruler.fits(words[words.length - 1].start, end);
      if (words.length > 1 && (!fitsWithoutSpace || keepsSpace())) return this.placeAll(words, end, isLead);
      if (!fitsWithoutSpace && !ruler.fits(core.start, core.end) && !ruler.fits(core.start, end)) {
        return this.placeAll(partsOf(core, ruler), end, isLead);
      }
    }
    if (fitsWithoutSpace) return this.accept(core, this.furthest(start, core.end, end), isLead);
    // A block can fit with some white space after it, yet neither with all of it nor with none.
    if (this.leads.length === 0) return this.place({ ...core, solid: false }, end, isLead);
    this.release(this.leads.shift()!);
    this.place(core, end, isLead);
  }

  private placeAll(parts: Core[], end: number, isLead: boolean): void {
    parts.forEach((part, i) => {
      const next = parts.at(i + 1);
      this.place(part, next?.start ?? end, isLead && !next);
      if (next) this.leadWithBlank(next.start);
    });
  }

  private accept({ start, opening, midWord }: Core, end: number, isLead: boolean): void {
    const piece: Piece = { start, end, opening, midWord };
    this.placed = end;
    this.lastOpening = opening;
    if (isLead) {
      if (this.leads.push(piece) > MOST_LEADS) this.release(this.leads.shift()!);
      return;
    }
    if (this.leads.length > 0) {
      const [first, ...others] = [...this.leads.filter(({ blank }) => !blank), piece];
      piece.start = this.leads[0].start;
      piece.opening = others.reduce((joined, other) => absorb(joined, other.opening), first.opening);
      piece.midWord = first.midWord;
      piece.opensBody = first.opening.unit.headingLevel !== undefined && others.length > 0;
      this.leads = [];
    }
    this.release(piece);
  }

  /** Leaves the white space that is not yet placed for the core at `end`, as far as it fits. */
  private leadWithBlank(end: number): void {
    this.shedBlank(end);
    if (this.placed < end) this.leads.push(this.takeBlank(end));
  }

  /** Emits blank pieces until the rest of the white space up to `end` fits in one. */
  private shedBlank(end: number): void {
    while (this.placed < end) {
      const stop = this.furthest(this.placed, this.placed, end);
      if (stop === end) return;
      if (stop === this.placed) {
        const isPair = !isCharacterStart(this.ruler.text.slice(stop, stop + 2), 1);
        throw this.ruler.capTooSmall(stop, stop + (isPair ? 2 : 1));
      }
      this.releaseLeads();
      this.release(this.takeBlank(stop));
    }
  }

  private takeBlank(end: number): Piece {
    const start = this.placed;
    this.placed = end;
    return { start, end, opening: breakWithin(this.lastOpening!, start), blank: true };
  }

  /** The last offset from `least` to `most` at which a range from `start` can end. */
  private furthest(start: number, least: number, most: number): number {
    const { ruler } = this;
    const endAt = (amount: number) => {
      const end = least + amount;
      return amount === 0 || isCharacterStart(ruler.text.slice(end - 1, end + 1), 1) ? end : end - 1;
    };
    return endAt(
      greatestAllowed(most - least, (amount) => endAt(amount) === least || ruler.fits(start, endAt(amount))),
    );
  }

  private releaseLeads(): void {
    for (const lead of this.leads.splice(0)) this.release(lead);
  }

  private release(piece: Piece): void {
    if (piece.opening.unit.attached) piece.opening = { ...piece.opening, strength: 0 };
    const { strayBlank } = this;
    if (strayBlank && this.ruler.fits(strayBlank.start, piece.end)) piece.start = strayBlank.start;
    else if (strayBlank) this.emit(strayBlank);
    this.strayBlank = piece.blank ? piece : undefined;
    if (!piece.blank) this.emit(piece);
  }
}

/** A break that a model put just after a heading belongs before it. */
function absorb(heading: Break, inner: Break): Break {
  return {
    unit: heading.unit,
    strength: Math.max(heading.strength, inner.strength),
    head: heading.head ?? inner.head,
    topic: inner.topic ?? heading.topic,
    summary: inner.summary ?? heading.summary,
  };
}
