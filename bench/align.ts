import { join } from "node:path";
import { align } from "../lib/align";
import { findUnits } from "../lib/text/candidates";
import { DAMAGE, headAt, seededPick } from "../test/support/damaged-heads";
import { readLines } from "../train/data/corpus";
import type { Row } from "./run-model";

interface Sample {
  text: string;
  /** Where each section but the first starts. */
  starts: number[];
}

const UNCAPPED = { maxTokens: Infinity };

function readRows<T>(path: string): T[] {
  return readLines(path).map((line) => JSON.parse(line) as T);
}

function row(measure: string, count: number, of: number): Row {
  return { measure, result: `${((100 * count) / of).toFixed(2)}%`, of };
}

function withHeadings(text: string): Sample {
  const sections = findUnits(text, "markdown").filter((unit) => unit.headingLevel && !unit.attached);
  return { text, starts: sections.map((unit) => unit.start).filter(Boolean) };
}

/** One long line, so that nothing but the head shows where a section starts. */
function asOneLine(markdown: string): Sample {
  const sections = markdown.split(/^#+ .*$/m).map((body) => body.replace(/\s+/g, " ").trim());
  const sample: Sample = { text: "", starts: [] };
  for (const section of sections.filter(Boolean)) {
    if (sample.text) sample.starts.push(sample.text.length);
    sample.text += `${section} `;
  }
  return sample;
}

function damageRows(layout: string, samples: Sample[]): Row[] {
  const total = samples.reduce((sum, { starts }) => sum + starts.length, 0);
  return Object.entries(DAMAGE).map(([kind, damage]) => {
    const pick = seededPick(1);
    const exact = samples.flatMap(({ text, starts }) => {
      const heads = starts.map((start) => damage(headAt(text, start), pick));
      return align(text, heads, UNCAPPED).filter(({ start }) => starts.includes(start));
    });
    return row(`Exact offset, ${layout}, damage: ${kind}`, exact.length, total);
  });
}

/** The next article's heads stand for invented ones. */
function inventedRow(samples: Sample[]): Row {
  let cuts = 0;
  let total = 0;
  samples.forEach(({ text }, index) => {
    const other = samples[(index + 1) % samples.length];
    const heads = other.starts.map((start) => headAt(other.text, start));
    cuts += align(text, heads, UNCAPPED).filter(({ start }) => start > 0).length;
    total += heads.length;
  });
  return row("Invented heads that make a cut", cuts, total);
}

function timeRow(articles: string[]): Row {
  const text = articles.join("\n\n").slice(0, 1e6);
  const units = findUnits(text, "markdown");
  const pick = seededPick(1);
  const heads = Array.from({ length: 1000 }, (_, index) => {
    const { start } = units[Math.floor((index * units.length) / 1000)];
    return DAMAGE["three kinds at once"](headAt(text, start), pick);
  });
  const began = performance.now();
  align(text, heads, UNCAPPED);
  const result = `${Math.round(performance.now() - began)} ms`;
  return { measure: `Time for damaged heads in ${text.length} characters`, result, of: heads.length };
}

function jinaRows(dataDir: string): Row[] {
  type Post = { text: string; recorded: Record<string, string[]> };
  const posts = readRows<Post>(join(dataDir, "jina-blog/posts.jsonl.gz"));
  return ["simple", "topic", "summary"].flatMap((model) => {
    let whole = 0;
    let placed = 0;
    let total = 0;
    for (const { text, recorded } of posts) {
      const heads = recorded[model].map((chunk) => headAt(chunk, 0)).filter(Boolean);
      const segments = align(text, heads, UNCAPPED);
      if (segments.map((segment) => segment.text).join("") === text) whole++;
      placed += segments.filter(({ head }) => head !== undefined).length;
      total += heads.length;
    }
    return [
      row(`Jina's recorded ${model} chunks: posts that come back whole`, whole, posts.length),
      row(`Jina's recorded ${model} chunks: heads that start a segment`, placed, total),
    ];
  });
}

export async function benchAlign(dataDir: string): Promise<Row[]> {
  const rows = readRows<{ markdown: string }>(join(dataDir, "wikipedia-en/test.jsonl.gz"));
  const articles = rows.map(({ markdown }) => markdown);
  const oneLine = articles.map(asOneLine);
  return [
    ...damageRows("Markdown", articles.map(withHeadings)),
    ...damageRows("one line", oneLine),
    inventedRow(oneLine),
    timeRow(articles),
    ...jinaRows(dataDir),
  ];
}
