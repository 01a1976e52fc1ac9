import { join } from "node:path";
import { Segmenter } from "../lib";
import { findUnits } from "../lib/text/candidates";
import { readLines } from "../train/data/corpus";
import { hiddenHeadings, reportingSplit, wiki50 } from "./data";
import { agreement, boundaryF1, pk, type Gold, type Scored } from "./metrics";
import { cutAll, type Row } from "./run-model";
import { wholeBlocks } from "./whole-blocks";

export async function wiki50Quality(data: string): Promise<Row[]> {
  const headings = wiki50(data, "every heading");
  const chapters = wiki50(data, "koshorek");
  await using scan = await Segmenter.load({ model: "scan" });
  await using simple = await Segmenter.load({ model: "simple" });
  const guided = await cutAll(simple, headings);
  const alone = [];
  for (const gold of headings) alone.push(...(await cutAll(simple, [gold])));
  const cutsOf = (scored: Scored[]) => scored.map(({ cuts }) => cuts);
  return [
    {
      model: "scan",
      F1: boundaryF1(await cutAll(scan, headings)),
      Pk: pk(await cutAll(scan, chapters, { level: "chapter" })),
    },
    {
      model: "simple",
      F1: boundaryF1(guided),
      "same cuts alone, %": agreement(cutsOf(guided), cutsOf(alone)),
    },
    { model: "simple, free decoding", F1: boundaryF1(await cutAll(simple, headings, { decoding: "free" })) },
    {
      model: "every sentence; no cuts",
      F1: boundaryF1(headings.map((gold) => ({ gold, cuts: gold.sentenceStarts?.slice(1) ?? [] }))),
      Pk: pk(chapters.map((gold) => ({ gold, cuts: [] }))),
    },
  ];
}

const OTHER_SETS =
  "wikipedia-en prose technical wikipedia-de wikipedia-ja wikipedia-zh prose-es prose-fr prose-ru";

const withinTenWords = (text: string, cut: number, right: number) =>
  Math.abs(cut - right) < 300 &&
  text.slice(Math.min(cut, right), Math.max(cut, right)).split(" ").length <= 11;

/** Headings and line breaks removed. */
export async function scanQuality(data: string): Promise<Row[]> {
  await using scan = await Segmenter.load({ model: "scan" });
  await using rules = await Segmenter.load({ model: "rules" });
  const sets = [
    ...OTHER_SETS.split(" ").map((name) => ({ name, layout: "flat" as const, isNear: undefined })),
    { name: "wikipedia-en", layout: "transcript" as const, isNear: withinTenWords },
  ];
  const rows = [];
  for (const { name, layout, isNear } of sets) {
    const split = reportingSplit(join(data, name));
    const golds = hiddenHeadings(join(data, name), split, layout);
    const [ours, ...others] = [
      await cutAll(scan, golds),
      await cutAll(rules, golds),
      golds.map(evenlySpaced),
    ].map((scored) => boundaryF1(scored, isNear));
    rows.push({
      set: `${name} ${split}${isNear ? ", as a transcript" : ""}`,
      scan: ours,
      rules: others[0],
      "evenly spaced": others[1],
      ratio: ours / Math.max(...others),
    });
  }
  return rows;
}

/** Told the right number of cuts, and moved to the nearest candidate. */
function evenlySpaced(gold: Gold): Scored {
  const starts = findUnits(gold.text, "text").map(({ start }) => start);
  const cuts = gold.cuts.map((_, index) => {
    const target = ((index + 1) * gold.text.length) / (gold.cuts.length + 1);
    return starts.reduce((best, start) =>
      Math.abs(start - target) < Math.abs(best - target) ? start : best,
    );
  });
  return { gold, cuts: [...new Set(cuts)].filter((cut) => cut > 0) };
}

/** Real Markdown as written: blocks that fit but are cut, and how close the uncapped cuts are to the headings. */
export async function markdownQuality(data: string): Promise<Row[]> {
  const texts = readLines(join(data, "technical", "test.jsonl.gz")).map(
    (line) => JSON.parse(line).markdown as string,
  );
  await using scan = await Segmenter.load({ model: "scan" });
  await using rules = await Segmenter.load({ model: "rules" });
  const golds = texts.map((text) => ({ text, cuts: [] }));
  const [ours, structure] = [await cutAll(scan, golds), await cutAll(rules, golds)].map((s) =>
    s.map(({ cuts }) => cuts),
  );

  const rows: Row[] = [];
  for (const maxTokens of [128, 256, 512]) {
    const capped = await cutAll(scan, golds, { maxTokens });
    const blocks = capped.flatMap(({ gold, cuts }) =>
      wholeBlocks(gold.text, maxTokens).map(({ from, to }) => cuts.some((cut) => cut > from && cut < to)),
    );
    rows.push({ maxTokens, "blocks that fit": blocks.length, cut: blocks.filter(Boolean).length });
  }
  return [...rows, { maxTokens: "none", "same cuts as rules, %": agreement(structure, ours) }];
}
