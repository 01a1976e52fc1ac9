import fc from "fast-check";
import type { SegmentOptions } from "../lib";
import { agreement } from "../bench/metrics";
import { CASES, runCase } from "./support/cases";
import { anyOptions, hostileTexts, markdownDocuments, seeded } from "./support/documents";
import { expectPromises } from "./support/promises";
import { collect, inChunks, longText, POST, startsOf, useSegmenter } from "./support/segmenters";

const UNCAPPED = { maxTokens: Infinity };

describe.each([
  { model: "scan", decoding: undefined, runs: 60, copies: 6, leastAgreement: 100 },
  { model: "simple", decoding: "guided", runs: 10, copies: 3, leastAgreement: 90 },
  { model: "simple", decoding: "free", runs: 5, copies: 2, leastAgreement: 85 },
] as const)("$model, $decoding", ({ model, decoding, runs, copies, leastAgreement }) => {
  const segmenter = useSegmenter({ model });
  const allowed = (options: SegmentOptions): SegmentOptions =>
    decoding
      ? { ...options, decoding, level: options.level === "chapter" ? "section" : options.level }
      : options;
  const segment = (text: string, options: SegmentOptions) => segmenter().segment(text, allowed(options));

  // The huge rows are too slow for `simple`. They test fit and the windows, which scan and simple share.
  test.each(CASES.filter(({ huge }) => !huge || model === "scan"))(
    "$kind",
    (row) => runCase(row, segment),
    600_000,
  );

  test("Markdown keeps its text, caps, blocks and headings", () =>
    fc.assert(
      fc.asyncProperty(markdownDocuments, anyOptions, async (document, options) =>
        expectPromises(document, await segment(document.text, options), allowed(options)),
      ),
      seeded(runs),
    ));

  test("hostile text keeps its text, caps and graphemes", () =>
    fc.assert(
      fc.asyncProperty(hostileTexts, anyOptions, async (text, options) =>
        expectPromises(text, await segment(text, options), allowed(options)),
      ),
      seeded(runs),
    ));

  test("every code point up to U+017F is plain text", async () => {
    const text = Array.from({ length: 0x180 }, (_, code) => `a${String.fromCharCode(code)}`).join(" ");
    expectPromises(text, await segment(text, { maxChars: 200 }), { maxChars: 200 });
  });

  test("cuts are the same whole or streamed, alone or under load, and far from an edit", async () => {
    const text = longText(copies);
    const alone = startsOf(await segment(text, UNCAPPED));
    expect(alone.length).toBeGreaterThan(2 * copies);

    const added = "An added sentence changes only its own neighbourhood. ";
    const [streamed, edited] = await Promise.all([
      collect(segmenter().stream(inChunks(text, 777), allowed(UNCAPPED))),
      segment(added + text, UNCAPPED),
      segment(POST, UNCAPPED),
    ]);
    expect(agreement([alone], [startsOf(streamed)])).toBeGreaterThanOrEqual(leastAgreement);

    const far = (starts: number[]) => starts.filter((start) => start > 5000);
    const movedBack = startsOf(edited).map((start) => start - added.length);
    expect(agreement([far(alone)], [far(movedBack)])).toBeGreaterThanOrEqual(leastAgreement);
  });
});
