import { withoutCueHeaders } from "../text/captions";
import { hashText } from "../text/hash";
import type { Unit } from "../text/unit";

/** A unit, and its text as a model reads it. */
export interface Passage {
  unit: Unit;
  text: string;
}

/** However short a unit is, it costs the model about this much. */
const LEAST_SIZE = 8;
/** The largest window, as a multiple of the mean. */
const LARGEST = 1.6;

/** In UTF-8 bytes, which follow token counts across scripts better than characters do. */
export function sizeOf({ text }: Passage): number {
  return Math.max(Buffer.byteLength(text), LEAST_SIZE);
}

/** The same words give the same text, however a file spaces, wraps or composes them. */
export function collapse(text: string): string {
  return withoutCueHeaders(text)
    .replace(/(?<=\p{L}-)[^\S\r\n]*(?:\r\n?|\n)\s*|[\u00ad\u200b\ufeff]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .normalize();
}

interface Entry {
  passage: Passage;
  position: number;
  hash: number;
}

/**
 * Groups passages into windows whose edges depend on the text around them, not on where the input began,
 * so that an edit changes only the windows near it. An edge is a passage with the lowest hash for half a
 * window to either side.
 */
export class WindowPacker {
  /** The open window starts at `first`. Those before it are kept for as long as they can rule out an edge. */
  private entries: Entry[] = [];
  private first = 0;
  private length = 0;
  private readonly radius: number;

  constructor(private readonly meanSize: number) {
    this.radius = meanSize / 2;
  }

  push(passages: Passage[]): Passage[][] {
    const windows = [];
    for (const passage of passages) {
      this.entries.push({ passage, position: this.length, hash: hashText(passage.text) });
      this.length += sizeOf(passage);
      while (this.open > LARGEST * this.meanSize + this.radius) windows.push(this.takeWindow());
    }
    return windows;
  }

  end(): Passage[][] {
    const windows = [];
    while (this.open > 0) windows.push(this.takeWindow());
    return windows;
  }

  private get open(): number {
    return this.length - (this.entries.at(this.first)?.position ?? this.length);
  }

  private takeWindow(): Passage[] {
    const edge = this.findEdge();
    const window = this.entries.slice(this.first, edge).map(({ passage }) => passage);
    const keepFrom = (this.entries.at(edge)?.position ?? this.length) - this.radius;
    const kept = this.entries.filter(({ position }) => position >= keepFrom);
    this.first = edge - (this.entries.length - kept.length);
    this.entries = kept;
    return window;
  }

  private findEdge(): number {
    const { entries, first, radius } = this;
    const start = entries[first].position;
    let lowest: number | undefined;
    let index = first + 1;
    for (; index < entries.length && entries[index].position - start <= LARGEST * this.meanSize; index++) {
      const { position, hash } = entries[index];
      // The input's first and last windows are no smaller than the rest.
      if (position < radius || this.length - position < radius) continue;
      if (this.isLowestNearby(index)) return index;
      if (position - start >= radius && (lowest === undefined || hash <= entries[lowest].hash))
        lowest = index;
    }
    return this.open <= LARGEST * this.meanSize ? entries.length : (lowest ?? Math.max(index - 1, first + 1));
  }

  private isLowestNearby(index: number): boolean {
    const { position, hash } = this.entries[index];
    for (const step of [-1, 1]) {
      for (let i = index + step; Math.abs(this.entries[i]?.position - position) <= this.radius; i += step) {
        if (this.entries[i].hash <= hash) return false;
      }
    }
    return true;
  }
}

/** Something that takes its input in pieces, and gives out what each piece completes. */
export interface Incremental<Input, Output> {
  push(input: Input): Output[];
  end(): Output[];
}

export async function* drain<Input, Output>(
  inputs: AsyncIterable<Input>,
  stage: Incremental<Input, Output>,
): AsyncGenerator<Output> {
  for await (const input of inputs) yield* stage.push(input);
  yield* stage.end();
}
