import { LEVEL_STRENGTH } from "../text/unit";
import type { Piece } from "./piece";
import type { Ruler } from "./ruler";

export interface SectionSink {
  add(piece: Piece): void;
  endSection(): void;
}

/** Cuts at every break of the chosen level. Where that would leave less than the floor, the weaker break gives way. */
export class SectionCutter {
  private start = 0;
  private reachedFloor = false;
  /** The pieces after a cut that stands only if they reach the floor. */
  private trial: Piece[] = [];

  constructor(
    private readonly ruler: Ruler,
    private readonly sink: SectionSink,
  ) {}

  /** The text from here on may still be measured. */
  get measuresFrom(): number {
    return this.reachedFloor || this.ruler.options.minTokens === 0 ? Infinity : this.start;
  }

  add(piece: Piece): void {
    const { level, floorSparesSections } = this.ruler.options;
    const { strength } = piece.opening;
    const isBreak = piece.start > 0 && strength >= LEVEL_STRENGTH[level];

    if (isBreak && floorSparesSections && piece.opensBody) {
      this.passTrial();
      this.cutAt(piece.start);
    } else if (isBreak && this.reachedFloor && strength > (this.trial[0]?.opening.strength ?? 0)) {
      this.passTrial();
      this.trial.push(piece);
    } else if (this.trial.length > 0) {
      this.trial.push(piece);
    }

    if (this.trial.length === 0) {
      this.reachedFloor ||= this.ruler.reachesFloor(this.start, piece.end);
      this.sink.add(piece);
    } else if (this.ruler.reachesFloor(this.trial[0].start, piece.end)) {
      this.cutAt(this.trial[0].start);
      this.reachedFloor = true;
      this.passTrial();
    }
  }

  end(): void {
    this.passTrial();
    this.sink.endSection();
  }

  private cutAt(offset: number): void {
    this.sink.endSection();
    this.start = offset;
    this.reachedFloor = false;
  }

  private passTrial(): void {
    for (const piece of this.trial.splice(0)) this.sink.add(piece);
  }
}
