import type { ReplyFormat } from "../../models/head-metadata";
import type { Head } from "../protocol";

const HEAD_CHARS = 50;

/** The markup of the three reply formats. Each piece is tokenized alone, in training as in decoding. */
export const MARKUP = {
  topics: "### TOPICS:\n",
  chunks: "### CHUNKS:\n",
  topic: (index: number) => `TOPIC ${index}:`,
  chunk: (index: number) => `CHUNK ${index}:`,
  summary: (index: number) => `CHUNK ${index}\nSUMMARY:`,
  head: "HEAD:",
  lineEnd: "\n",
};

/** The first words of the text that starts at a unit. */
export function headAt(units: readonly string[], index: number): string {
  let text = units[index];
  while (text.length <= HEAD_CHARS && ++index < units.length) text += ` ${units[index]}`;
  const characters = Array.from(text.slice(0, 2 * HEAD_CHARS + 2));
  if (characters.length <= HEAD_CHARS) return text.trim();
  const lastSpace = characters.lastIndexOf(" ", HEAD_CHARS);
  return characters.slice(0, lastSpace > HEAD_CHARS / 2 ? lastSpace : HEAD_CHARS).join("");
}

/** The prompt in three parts. Unlike the last, the first is the same for every text. */
export function promptPieces(prompt: string, units: readonly string[]) {
  const at = prompt.indexOf("{text}");
  return {
    prefix: prompt.slice(0, at),
    units: units.map((unit, index) => (index === 0 ? unit : ` ${unit}`)),
    suffix: prompt.slice(at + "{text}".length),
  };
}

/** The reply that a model should write, piece by piece. */
export function replyPieces(
  format: ReplyFormat,
  heads: Pick<Head, "text" | "topic" | "summary">[],
): string[] {
  const line = (markup: string, text = "") => [markup, ` ${text}`, MARKUP.lineEnd];
  if (format === "summary") {
    return heads.flatMap((head, i) => [
      ...line(MARKUP.summary(i), head.summary),
      ...line(MARKUP.head, head.text),
    ]);
  }
  const chunks = heads.flatMap((head, i) => line(MARKUP.chunk(i), head.text));
  if (format === "simple") return chunks;
  const topics = heads.flatMap((head, i) => line(MARKUP.topic(i), head.topic));
  return [MARKUP.topics, ...topics, MARKUP.chunks, ...chunks];
}

export type ParsedHead = Omit<Head, "probability">;

/** Reads a reply in any of the formats as it arrives. A line that fits none is skipped. */
export class ReplyParser {
  private partialLine = "";
  private readonly topics = new Map<number, string>();
  private summary?: string;

  /** Returns the heads whose lines this text completes. */
  push(text: string): ParsedHead[] {
    const lines = (this.partialLine + text).split("\n");
    this.partialLine = lines.pop() ?? "";
    return lines.flatMap((line) => this.parse(line) ?? []);
  }

  end(): ParsedHead[] {
    return this.push("\n");
  }

  private parse(line: string): ParsedHead | undefined {
    const [, field, index, rest] = /^\s*(TOPIC|CHUNK|SUMMARY|HEAD) ?(\d*):(.*)/s.exec(line) ?? [];
    const text = rest?.trim();
    if (!text) return undefined;
    if (field === "CHUNK") return { text, topic: this.topics.get(Number(index)) };
    if (field === "TOPIC") this.topics.set(Number(index), text);
    if (field === "SUMMARY") this.summary = text;
    if (field !== "HEAD") return undefined;
    const head = { text, summary: this.summary };
    this.summary = undefined;
    return head;
  }
}
