import { HeadWindows } from "../../lib/breaks/head-windows";
import { ScanWindows } from "../../lib/breaks/scan-windows";
import type { Incremental } from "../../lib/breaks/windows";
import { headAt, promptPieces, replyPieces } from "../../lib/engine/heads/reply";
import { defaultPrompt, type ReplyFormat } from "../../lib/models/head-metadata";
import { LEVEL_STRENGTH, type Unit } from "../../lib/text/unit";
import { labelSection } from "./labels";
import { labelUnits, type LaidOut } from "./layout";

export const WINDOW_CHARS = { scan: 1100, heads: 2000 };

/** A longer document becomes several examples, so that a batch holds many documents. */
const MOST_WINDOWS = 40;

export interface ScanExample {
  windows: string[][];
  /** For each unit: 0 for no break, then 1, 2 and 3 for a paragraph, section and chapter. */
  levels: number[];
}

export interface HeadExample {
  format: ReplyFormat;
  /** Each piece is tokenized alone, as the engine does it. */
  prompt: string[];
  reply: string[];
}

function all<Window>(stage: Incremental<Unit[], Window>, units: Unit[]): Window[] {
  return [...stage.push(units), ...stage.end()];
}

export function scanExamples(document: LaidOut): ScanExample[] {
  const { units, truth } = labelUnits(document);
  const windows = all(new ScanWindows(WINDOW_CHARS.scan), units);
  const size = Math.ceil(windows.length / Math.ceil(windows.length / MOST_WINDOWS));
  const examples = [];
  while (windows.length > 0) {
    const part = windows.splice(0, size);
    examples.push({
      windows: part.map((window) => window.map(({ text }) => text)),
      levels: part
        .flat()
        .map(({ unit }) => Object.keys(LEVEL_STRENGTH).indexOf(truth.get(unit)?.level ?? "") + 1),
    });
  }
  return examples;
}

export function headExamples(document: LaidOut, chooseFormat: () => ReplyFormat): HeadExample[] {
  const { units, truth } = labelUnits(document);
  return all(new HeadWindows(WINDOW_CHARS.heads), units).map(({ passages }) => {
    const format = chooseFormat();
    const texts = passages.map(({ text }) => text);
    const starts = passages.flatMap(({ unit }, index) =>
      index === 0 || (truth.get(unit)?.level ?? "paragraph") !== "paragraph" ? [index] : [],
    );
    const heads = starts.map((start, index) => {
      const text = headAt(texts, start);
      if (format === "simple") return { text };
      const { unit } = passages[start];
      const boundary = truth.get(unit) ?? document.boundaries.findLast(({ offset }) => offset <= unit.start);
      return { text, ...labelSection(boundary?.section.title ?? "", texts.slice(start, starts[index + 1])) };
    });
    const { prefix, units: pieces, suffix } = promptPieces(defaultPrompt(format), texts);
    return { format, prompt: [prefix, ...pieces, suffix], reply: replyPieces(format, heads) };
  });
}
