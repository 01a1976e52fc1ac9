import fc from "fast-check";
import { ruleBreaks } from "../lib/breaks/rules";
import { hashText } from "../lib/text/hash";
import { anyOptions, hostileTexts, markdownDocuments, seeded } from "./support/documents";
import { expectPromises } from "./support/promises";
import { fit, randomBreaks } from "./support/rules";

describe.each([
  ["rules", ruleBreaks],
  ["random strengths", randomBreaks],
])("with %s", (_, score) => {
  test("Markdown keeps its text, caps, blocks and headings", () => {
    fc.assert(
      fc.property(markdownDocuments, anyOptions, (document, options) =>
        expectPromises(document, fit(document.text, options, score), options),
      ),
      seeded(250),
    );
  });

  test("hostile text keeps its text, caps and graphemes", () => {
    fc.assert(
      fc.property(hostileTexts, anyOptions, (text, options) =>
        expectPromises(text, fit(text, options, score), options),
      ),
      seeded(150),
    );
  });

  test("batching changes nothing", () => {
    const texts = fc.oneof(
      hostileTexts,
      markdownDocuments.map(({ text }) => text),
    );
    fc.assert(
      fc.property(texts, anyOptions, fc.integer({ min: 1, max: 5 }), (text, options, batch) => {
        expect(fit(text, options, score, batch)).toEqual(fit(text, options, score));
      }),
      seeded(60),
    );
  });

  test.each([
    ["sentences", ". "],
    ["unpunctuated words", " "],
  ])("an edit among %s moves only the cuts near it", (_, stop) => {
    const wordAt = (i: number) => hashText(String(i)).toString(36);
    const sentences = Array.from(
      { length: 1500 },
      (_, i) => `Item ${wordAt(i)} is near ${wordAt(-i)}${stop}`,
    );
    const options = { maxChars: 300, level: "chapter" } as const;
    const text = sentences.join("");
    const before = fit(text, options, score).map(({ start }) => start);
    fc.assert(
      fc.property(fc.nat(text.length), fc.integer({ min: 1, max: 40 }), (at, wordCount) => {
        const added = "more ".repeat(wordCount);
        const after = fit(text.slice(0, at) + added + text.slice(at), options, score).map(({ start }) =>
          start > at ? start - added.length : start,
        );
        const isFar = (cut: number) => Math.abs(cut - at) > 12 * options.maxChars;
        expect(after.filter(isFar)).toEqual(before.filter(isFar));
      }),
      seeded(10),
    );
  });
});
