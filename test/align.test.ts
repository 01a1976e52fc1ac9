import fc from "fast-check";
import { align, type AlignOptions } from "../lib/align";
import { applyHeads } from "../lib/breaks/located-heads";
import { ruleBreaks } from "../lib/breaks/rules";
import { findUnits } from "../lib/text/candidates";
import { DAMAGE, headAt, seededPick } from "./support/damaged-heads";
import { hostileTexts, markdownDocuments, seeded } from "./support/documents";
import { expectPromises } from "./support/promises";

const GARDEN = "Notes.\n\n## Soil\n\nAdd compost in spring.\n\n## Water\n\nSoak weekly. Never at noon.";
const textsOf = (...args: Parameters<typeof align>) => align(...args).map(({ text }) => text);

test("cuts at miscopied heads, and keeps each as it was given", () => {
  const text = "Ferns like shade. Water them weekly. Loans need collateral, and a steady income.";
  const heads = ["Ferns like shade", "“loans need colateral and…”", "Trains leave on the hour"];
  expect(align(text, heads)).toMatchObject([
    { text: "Ferns like shade. Water them weekly. ", head: heads[0] },
    { text: "Loans need collateral, and a steady income.", head: heads[1] },
  ]);
});

test("has no floor unless it is given one", () => {
  const heads = ["Owls hunt", "Bread rises", "Ink dries"];
  expect(textsOf("Owls hunt. Bread rises. Ink dries.", heads)).toHaveLength(3);
  expect(textsOf("Owls hunt. Bread rises. Ink dries.", heads, { minChars: 30 })).toHaveLength(1);
});

test("cuts inside a sentence", () => {
  const parts = [
    "so we moved the launch to the spring and um ",
    "then we talked about lunch ",
    "okay the budget",
  ];
  expect(textsOf(parts.join(""), ["Then we talked about", "Okay, the budget."])).toEqual(parts);
});

test("a head under a heading cuts above it", () => {
  expect(align(GARDEN, ["Soak weekly"])[1]).toMatchObject({
    start: GARDEN.indexOf("## Water"),
    head: "Soak weekly",
  });
});

test("a heading without a head cuts only for a cap, or at the paragraph level", () => {
  const sections = GARDEN.split(/(?=## )/);
  expect(textsOf(GARDEN, ["Trains leave on the hour"])).toEqual([GARDEN]);
  expect(textsOf(GARDEN, [], { maxChars: 70 }).at(-1)).toBe(sections[2]);
  expect(textsOf(GARDEN, [], { level: "paragraph" })).toEqual(sections);
});

test("blank text has no segments", () => {
  expect(align(" \n", ["Owls"])).toEqual([]);
  expect(align("", [])).toEqual([]);
});

test("keeps the promises for any document, with heads from anywhere in it", () => {
  const inputs = fc.oneof(markdownDocuments, hostileTexts);
  const options = fc.oneof(
    fc.record({ maxChars: fc.integer({ min: 8, max: 400 }) }),
    fc.record({ maxTokens: fc.constantFrom(16, 64, Infinity) }),
  );
  const property = fc.property(inputs, options, fc.integer(), (input, options, seed) => {
    const text = typeof input === "string" ? input : input.text;
    const pick = seededPick(seed);
    const damages = Object.values(DAMAGE);
    const starts = Array.from({ length: 12 }, () => pick(text.length)).sort((a, b) => a - b);
    const heads = starts.map((start) => damages[pick(damages.length)](headAt(text, start), pick));
    expectPromises(input, align(text, heads, options), options);
  });
  fc.assert(property, seeded(200));
});

test.each([
  [[1, []], TypeError, "for text, received 1"],
  [["Owls", "Owls"], TypeError, "for heads, received 'Owls'"],
  [["Owls", ["Owls", null]], TypeError, "for heads[1], received null"],
  [["Owls", [], { level: "chapter" }], RangeError, "for level, received 'chapter'"],
  [["Owls", [], { maxTokens: 0 }], RangeError, "for maxTokens, received 0"],
])("refuses %j", (args, kind, message) => {
  const call = () => align(...(args as [string, string[], AlignOptions]));
  expect(call).toThrow(kind);
  expect(call).toThrow(message);
});

test("applyHeads works on a window of a document, and leaves the other units their structure's strength", () => {
  const units = findUnits(GARDEN, "markdown").slice(1);
  const written = { head: "never at noon", topic: "Timing", strength: 0.6 };
  expect(applyHeads(units, [written])).toEqual([
    ...ruleBreaks(units.slice(0, -1)),
    { ...written, unit: units.at(-1) },
  ]);
});
