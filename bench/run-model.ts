import type { Segmenter, SegmentOptions } from "../lib";
import type { Gold, Scored } from "./metrics";

export type Row = Record<string, string | number>;

/** Each document's cuts through the public API, with no cap. */
export async function cutAll(
  segmenter: Segmenter,
  golds: Gold[],
  options: SegmentOptions = {},
): Promise<Scored[]> {
  const scored = [];
  const documents = golds.map(({ text }) => text);
  for await (const { segments, error } of segmenter.segmentMany(documents, {
    maxTokens: Infinity,
    ...options,
  })) {
    if (error) throw error;
    scored.push({ gold: golds[scored.length], cuts: segments.slice(1).map(({ start }) => start) });
  }
  return scored;
}

export async function timed<Result>(
  work: () => Promise<Result>,
): Promise<{ result: Result; seconds: number }> {
  const started = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - started) / 1000 };
}

export function printTable(title: string, rows: Row[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const show = (value: string | number = "") =>
    typeof value === "number"
      ? value.toFixed(Number.isInteger(value) || value >= 1000 ? 0 : value < 10 ? 2 : 1)
      : value;
  const lines = [
    columns,
    columns.map(() => "---"),
    ...rows.map((row) => columns.map((name) => show(row[name]))),
  ];
  console.log(`\n## ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
