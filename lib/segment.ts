/** A piece of the input. */
export interface Segment {
  /** Its place among the document's segments, from 0. */
  index: number;
  /** The UTF-16 offset of its first character in the input as given. */
  start: number;
  /** The offset just past its last character. */
  end: number;
  /** Exactly `input.slice(start, end)`. */
  text: string;
  /** 0 to 1: how strong the break before it is. The first segment has 1. */
  strength: number;
  /** The Markdown headings above it, outermost first, including one that it starts with. */
  headings: string[];
  /** The number of tokens in `text`. Present if the caller set `maxTokens`, `minTokens` or `tokenizer`. */
  tokens?: number;
  /** The first words, as a head model wrote them or as they were given to `align`. */
  head?: string;
  /** The topic of its section, from a model that writes topics. */
  topic?: string;
  /** A summary of its section, from a model that writes summaries. */
  summary?: string;
  /**
   * With the `context` option: the heading path and a split table's header, shortened if the cap demands it.
   * It may be empty, and otherwise ends in a line break, so that `context + text` is ready to embed and fits the cap.
   */
  context?: string;
}
