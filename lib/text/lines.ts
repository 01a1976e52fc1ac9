import { isBlank } from "./characters";

/** A longer line arrives in parts, and only the first is searched for structure. */
const LONGEST_PART = 4096;
const TAB_WIDTH = 4;

export interface Line {
  start: number;
  /** As written, with its line ending. */
  raw: string;
  /** Without white space at either end, and without quote marks. */
  content: string;
  /** The column of the first character that is not white space. */
  margin: number;
  /** The column of `content`. */
  indent: number;
  quoted: boolean;
  /** True for every part of a long line but the first. */
  continued: boolean;
}

/** A computation that yields whenever it has run out of input. */
export type Waiting<T> = Generator<void, T, void>;

/** Turns chunks into lines, which don't depend on where the chunks were cut. */
export class LineQueue {
  private lines: Line[] = [];
  private next = 0;
  private pending = "";
  private offset = 0;
  private midLine = false;
  private ended = false;

  constructor(private readonly readsQuotes: boolean) {}

  push(chunk: string): void {
    const text = this.pending + chunk;
    const lineEnd = this.ended ? /\r\n?|\n|$/g : /\r\n|\r(?!$)|\n/g;
    lineEnd.lastIndex = Math.max(0, this.pending.length - 1);
    let from = 0;
    while (from < text.length) {
      const found = lineEnd.exec(text);
      const contentEnd = found ? found.index : text.length - 1;
      for (; contentEnd - from > LONGEST_PART; from += LONGEST_PART) {
        this.add(text.slice(from, from + LONGEST_PART), false);
      }
      if (!found) break;
      this.add(text.slice(from, lineEnd.lastIndex), true);
      from = lineEnd.lastIndex;
    }
    this.pending = text.slice(from);
  }

  end(): void {
    this.ended = true;
    this.push("");
  }

  /** The front line, which must have been peeked at. */
  get front(): Line {
    return this.lines[this.next];
  }

  /** The line that is `ahead` places from the front, or undefined past the end of the input. */
  *peek(ahead: number): Waiting<Line | undefined> {
    while (this.next + ahead >= this.lines.length && !this.ended) yield;
    return this.lines[this.next + ahead];
  }

  /**
   * How many places ahead is the first line that `judge` accepts.
   * 0 if it rejects one first, or if none starts within `reach` characters of the front.
   */
  *search(reach: number, judge: (line: Line) => boolean | undefined): Waiting<number> {
    const limit = this.front.start + reach;
    for (let ahead = 1; ; ahead++) {
      const line = this.lines[this.next + ahead] ?? (yield* this.peek(ahead));
      if (!line || line.start > limit) return 0;
      const verdict = line.continued ? undefined : judge(line);
      if (verdict !== undefined) return verdict ? ahead : 0;
    }
  }

  shift(): Line {
    const line = this.lines[this.next++];
    if (this.next > 256 && this.next * 2 > this.lines.length) {
      this.lines = this.lines.slice(this.next);
      this.next = 0;
    }
    return line;
  }

  private add(raw: string, complete: boolean): void {
    const continued = this.midLine;
    let content = raw.trimStart();
    const margin = widthOf(raw, raw.length - content.length);
    const quoted = this.readsQuotes && !continued && content.startsWith(">");
    if (quoted) content = content.replace(/^[>\s]+/, "");
    const indent = quoted ? widthOf(raw, raw.length - content.length) : margin;
    this.lines.push({
      start: this.offset,
      raw,
      content: content.trimEnd(),
      margin,
      indent,
      quoted,
      continued,
    });
    this.offset += raw.length;
    this.midLine = !complete && (continued || !isBlank(raw));
  }
}

function widthOf(text: string, length: number): number {
  let width = 0;
  for (let i = 0; i < length; i++) {
    if (text[i] === "\t") width += TAB_WIDTH - (width % TAB_WIDTH);
    else if (text[i] !== "\ufeff" && text[i] !== "\f") width++;
  }
  return width;
}
