import { BlockReader } from "./blocks";
import { LineQueue, type Waiting } from "./lines";
import type { Unit } from "./unit";
import { UnitCutter } from "./unit-cutter";

export type Format = "markdown" | "text";

/**
 * Finds the places where a text may be cut: blocks, deliberate lines, sentences, and words where
 * there is nothing better. The units don't depend on how the text is divided into chunks.
 */
export class CandidateFinder {
  private readonly lines: LineQueue;
  private readonly cutter = new UnitCutter();
  private readonly reading: Waiting<void>;

  constructor(format: Format) {
    const isMarkdown = format === "markdown";
    this.lines = new LineQueue(isMarkdown);
    this.reading = new BlockReader(this.lines, this.cutter, isMarkdown).read();
  }

  /** Returns the units that no later text can change. */
  push(chunk: string): Unit[] {
    this.lines.push(chunk);
    return this.advance();
  }

  end(): Unit[] {
    this.lines.end();
    return this.advance();
  }

  private advance(): Unit[] {
    this.reading.next();
    return this.cutter.take();
  }
}

export function findUnits(text: string, format: Format): Unit[] {
  const finder = new CandidateFinder(format);
  return finder.push(text).concat(finder.end());
}
