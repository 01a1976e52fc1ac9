import type { Unit } from "../text/unit";
import { collapse, sizeOf, WindowPacker, type Incremental, type Passage } from "./windows";

/** One prompt's text. It decides the breaks from `from` up to `to`; the rest belongs to its neighbours. */
export interface OverlappingWindow {
  passages: Passage[];
  from: number;
  to: number;
}

/** How much of its neighbours a window reads, as a share of the mean window. Both round up to whole units. */
const SHARE_BEFORE = 0.1;
const SHARE_AFTER = 0.02;

/** The windows that a head model reads, in training and in use. */
export class HeadWindows implements Incremental<Unit[], OverlappingWindow> {
  private readonly packer: WindowPacker;
  private before: Passage[] = [];
  private current?: Passage[];

  constructor(private readonly windowChars: number) {
    this.packer = new WindowPacker(windowChars);
  }

  push(units: Unit[]): OverlappingWindow[] {
    const passages = units.map((unit) => ({ unit, text: collapse(unit.text) }));
    return this.packer.push(passages).flatMap((next) => this.advance(next));
  }

  end(): OverlappingWindow[] {
    return [...this.packer.end(), undefined].flatMap((next) => this.advance(next));
  }

  private advance(next: Passage[] | undefined): OverlappingWindow[] {
    const { before, current, windowChars } = this;
    this.current = next;
    if (!current) return [];
    this.before = leading(current.toReversed(), SHARE_BEFORE * windowChars).reverse();
    const after = leading(next ?? [], SHARE_AFTER * windowChars);
    return [
      {
        passages: [...before, ...current, ...after],
        from: before.length,
        to: before.length + current.length,
      },
    ];
  }
}

function leading(passages: Passage[], size: number): Passage[] {
  const last = passages.findIndex((passage) => (size -= sizeOf(passage)) <= 0);
  return last < 0 ? passages : passages.slice(0, last + 1);
}
