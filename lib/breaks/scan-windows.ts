import type { Gap, Unit } from "../text/unit";
import { collapse, WindowPacker, type Incremental, type Passage } from "./windows";

/** The encoder reads only a unit's first tokens, so more text would be tokenized for nothing. */
const UNIT_CHARS = 240;

/** Layout reaches the model as a mark, so that it can weigh layout against meaning. */
const GAP_MARKS: Record<Gap, string> = { word: "", sentence: "", line: "| ", block: "§ " };

/** The windows that a scan model reads, in training and in use. */
export class ScanWindows implements Incremental<Unit[], Passage[]> {
  private readonly packer: WindowPacker;

  constructor(windowChars: number) {
    this.packer = new WindowPacker(windowChars);
  }

  push(units: Unit[]): Passage[][] {
    return this.packer.push(units.map((unit) => ({ unit, text: scanText(unit) })));
  }

  end(): Passage[][] {
    return this.packer.end();
  }
}

function scanText(unit: Unit): string {
  const words = collapse(unit.text).slice(0, UNIT_CHARS);
  // The input's start says nothing of its layout, and a heading's own markup is for the rules.
  return (
    (unit.start === 0 ? "" : GAP_MARKS[unit.gap]) + (unit.headingLevel ? words.replace(/^#+ /, "") : words)
  );
}
