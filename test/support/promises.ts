import assert from "node:assert/strict";
import { resolveOptions, type SegmentOptions } from "../../lib/options";
import type { Segment } from "../../lib/segment";
import { tokenCounter } from "../../lib/text/tokens";
import type { Document, Range } from "./documents";

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });

/**
 * Checks the first four promises; the fifth takes two runs to check.
 * Given a `Document` rather than a string, it checks blocks and headings too.
 */
export function expectPromises(
  input: string | Document,
  segments: Segment[],
  options: SegmentOptions = {},
): void {
  const { text, blocks, headings } =
    typeof input === "string" ? { text: input, blocks: [], headings: [] } : input;
  if (!text.trim()) return assert.equal(segments.length, 0, "blank input gives no segments");

  const { maxChars, maxTokens, overlap, tokenizer } = resolveOptions(options);
  const count = tokenCounter(tokenizer);
  const fits = (part: string) =>
    part.length <= maxChars && (maxTokens === Infinity || count(part) <= maxTokens);
  const rangeFits = ([start, end]: Range) => fits(text.slice(start, end));

  segments.forEach((segment, i) => {
    const { start, end, context = "" } = segment;
    const before = segments[i - 1] ?? { start: -1, end: 0 };
    const where = `segment ${i} (${start} to ${end})`;
    assert.equal(segment.index, i);
    assert.ok(segment.text === text.slice(start, end), `${where} is not the input's text`);
    assert.ok(start > before.start && end > before.end, `${where} is empty or out of order`);
    assert.ok(
      overlap ? start <= before.end : start === before.end,
      `${where} doesn't start where the last ended`,
    );
    assert.ok(segment.strength >= 0 && segment.strength <= 1, `${where} has strength ${segment.strength}`);
    assert.ok(fits(context + segment.text), `${where} is over the cap`);
    if (segment.tokens !== undefined)
      assert.equal(segment.tokens, count(segment.text), `${where} has a wrong count`);

    if (overlap) return;
    if (i > 0 && /^\s+$/.test(graphemeAt(text, before.start, start).segment)) {
      const spaceEnd = start + segment.text.search(/\S|$/);
      const couldMove =
        spaceEnd > start && rangeFits([before.start, spaceEnd]) && rangeFits([before.start, start + 2]);
      assert.ok(!couldMove, `${where} starts with white space that fits in the segment before`);
    }
    if (!segment.text.trim() && i + 1 < segments.length) {
      assert.ok(!rangeFits([start, segments[i + 1].end]), `${where} is blank, yet fits in the next segment`);
    }
  });
  assert.equal(segments.at(-1)?.end, text.length, "the last segment ends the input");

  const cuts = [...new Set(segments.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  let lastWhole = 0;
  for (const cut of cuts.slice(1, -1)) {
    assert.doesNotMatch(
      text.slice(cut - 1, cut + 1),
      /^(?:\r\n|[\ud800-\udbff][\udc00-\udfff])$/,
      `a cut at ${cut}`,
    );
    const { index, segment } = graphemeAt(text, lastWhole, cut);
    if (index === cut) lastWhole = cut;
    else
      assert.ok(segment.length > 900 || !fits(segment), `the cut at ${cut} is inside a grapheme that fits`);
  }
  expectWhole("a block", blocks.filter(rangeFits), cuts);
  expectWhole(
    "a heading and its text",
    headings.filter(rangeFits),
    segments.map(({ end }) => end),
  );
}

function expectWhole(name: string, ranges: Range[], cuts: number[]): void {
  for (const [start, end] of ranges) {
    const cut = cuts.find((cut) => cut > start && cut < end);
    assert.equal(cut, undefined, `the cut at ${cut} splits ${name} (${start} to ${end}), which fits`);
  }
}

/** The grapheme around `offset`, read from `from` on. */
function graphemeAt(text: string, from: number, offset: number): { index: number; segment: string } {
  if (/^[ -~\n]*$/.test(text.slice(offset - 1, offset + 2))) return { index: offset, segment: text[offset] };
  const { index, segment } = graphemes.segment(text.slice(from, offset + 1000)).containing(offset - from)!;
  return { index: from + index, segment };
}
