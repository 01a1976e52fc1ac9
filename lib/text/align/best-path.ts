import { firstIndex } from "../sorted";

export interface Placement {
  position: number;
  /** Positive; higher for a longer and more faithful head. */
  gain: number;
}

interface Step {
  head: number;
  position: number;
  /** The gain of the whole path that ends here. */
  total: number;
  previous?: Step;
}

/** The choice of at most one placement for each head, at rising positions, with the highest total gain. */
export class BestPath {
  /** Ends of the paths worth extending: each is later and better than the one before, so ties go to the earliest. */
  private readonly ends: Step[] = [{ head: -1, position: -1, total: 0 }];

  /** Heads must be added in order. */
  add(head: number, placements: readonly Placement[]): void {
    const steps = placements.map(({ position, gain }) => {
      const previous = this.ends[this.firstEndFrom(position) - 1];
      return { head, position, total: previous.total + gain, previous };
    });
    for (const step of steps) this.keep(step);
  }

  /** The first free positions after the empty path and after the `count` best ones, rising. */
  origins(count: number): number[] {
    const best = this.ends.slice(Math.max(1, this.ends.length - count));
    return [0, ...best.map((step) => step.position + 1)];
  }

  /** The position of each head on the best path. */
  positions(): Map<number, number> {
    const positions = new Map<number, number>();
    for (let step = this.ends.at(-1)!; step.previous; step = step.previous) {
      positions.set(step.head, step.position);
    }
    return positions;
  }

  private keep(step: Step): void {
    if (this.ends[this.firstEndFrom(step.position + 1) - 1].total >= step.total) return;
    const from = this.firstEndFrom(step.position);
    const to = firstIndex(this.ends.length, (index) => this.ends[index].total > step.total);
    this.ends.splice(from, to - from, step);
  }

  private firstEndFrom(position: number): number {
    return firstIndex(this.ends.length, (index) => this.ends[index].position >= position);
  }
}
