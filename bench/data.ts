import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findUnits } from "../lib/text/candidates";
import { readCorpus, readLines, type Split } from "../train/data/corpus";
import { layOut, type Layout } from "../train/data/layout";
import type { Gold } from "./metrics";

/** Wiki-50's sentences joined by one space, with a cut at every heading or under Koshorek's protocol. */
export function wiki50(data: string, protocol: "every heading" | "koshorek"): Gold[] {
  const folder = join(data, "wiki-50");
  return readdirSync(folder).map((name) => {
    const gold = { text: "", cuts: [] as number[], sentenceStarts: [] as number[] };
    let headings = 0;
    let opensSection = false;
    for (const line of readFileSync(join(folder, name), "utf8").split("\n")) {
      const level = /^========,(\d+),/.exec(line)?.[1];
      if (level) {
        if (protocol === "koshorek" && Number(level) > 2) continue;
        headings++;
        opensSection = true;
        continue;
      }
      const sentence = (protocol === "koshorek" ? withoutPlaceholders(line) : line).trim();
      if (!sentence || (protocol === "koshorek" && headings < 2)) continue;
      if (gold.text) gold.text += " ";
      if (gold.text && opensSection) gold.cuts.push(gold.text.length);
      opensSection = false;
      gold.sentenceStarts.push(gold.text.length);
      gold.text += sentence;
    }
    return gold;
  });
}

function withoutPlaceholders(line: string): string {
  return line.replace(/^\*\*\*LIST\*\*\*\.?$|\*\*\*(formula|codice)\*\*\*/g, "");
}

/** A Markdown set with its headings hidden. For `chapters`, as in Koshorek's protocol, the lead goes too. */
export function hiddenHeadings(
  folder: string,
  split: Split,
  layout: Layout = "flat",
  chapters = false,
): Gold[] {
  return readCorpus(folder, split).map(({ sections }) => {
    const { text, boundaries } = layOut(chapters ? sections.slice(1) : sections, layout);
    const cuts = boundaries
      .filter(({ offset, level }) => offset > 0 && (chapters ? level === "chapter" : level !== "paragraph"))
      .map(({ offset }) => offset);
    if (!chapters) return { text, cuts };
    const starts = new Set([...findUnits(text, "text").map(({ start }) => start), ...cuts]);
    return { text, cuts, sentenceStarts: [...starts].sort((a, b) => a - b) };
  });
}

export function reportingSplit(folder: string): Split {
  return existsSync(join(folder, "test.jsonl.gz")) ? "test" : "dev";
}

export function jinaPosts(data: string): string[] {
  return readLines(join(data, "jina-blog", "posts.jsonl.gz")).map(
    (line) => (JSON.parse(line) as { text: string }).text,
  );
}
