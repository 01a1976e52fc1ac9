import { firstIndex } from "../text/sorted";

/** The part of the input that is still needed, addressed by offsets into the whole. */
export class TextWindow {
  end = 0;
  // One growing string would be copied whole at every read that follows an append.
  private readonly texts: string[] = [];
  private readonly starts: number[] = [];

  get start(): number {
    return this.starts[0] ?? 0;
  }

  append(text: string): void {
    this.texts.push(text);
    this.starts.push(this.end);
    this.end += text.length;
  }

  /** `end` may lie beyond the window. */
  slice(start: number, end: number): string {
    const { texts, starts } = this;
    let text = "";
    for (let i = this.indexAt(start); i < texts.length && starts[i] < end; i++) {
      text += texts[i].slice(Math.max(0, start - starts[i]), end - starts[i]);
    }
    return text;
  }

  discardBefore(offset: number): void {
    const count = this.indexAt(offset);
    this.texts.splice(0, count);
    this.starts.splice(0, count);
  }

  private indexAt(offset: number): number {
    return Math.max(0, firstIndex(this.starts.length, (i) => this.starts[i] > offset) - 1);
  }
}
