import fc from "fast-check";
import { CandidateFinder, findUnits } from "../lib/text/candidates";
import { withoutCueHeaders } from "../lib/text/captions";
import { splitUnit } from "../lib/text/unit";
import { hostileTexts, markdownDocuments, seeded } from "./support/documents";
import { textsOf } from "./support/rules";

const unitsOf = (text: string) => findUnits(text, "markdown");
const outlineOf = (text: string) =>
  unitsOf(text)
    .map(({ gap, bound }) => (bound ? `${gap}*` : gap))
    .join(" ");

test("units tile the input, stay short, and don't depend on the chunks", () => {
  const texts = fc.oneof(
    hostileTexts,
    markdownDocuments.map(({ text }) => text),
  );
  const sizes = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 5, max: 5000 }));
  fc.assert(
    fc.property(texts, sizes, fc.constantFrom("markdown" as const, "text" as const), (text, size, format) => {
      const finder = new CandidateFinder(format);
      const units = [];
      for (let i = 0; i < text.length; i += size) units.push(...finder.push(text.slice(i, i + size)));
      units.push(...finder.end());
      expect(units).toEqual(findUnits(text, format));
      expect(textsOf(units).join("")).toBe(text.trim() ? text : "");
      expect(
        units.filter((unit) => unit.text.length > 1000 || !text.startsWith(unit.text, unit.start)),
      ).toEqual([]);
    }),
    seeded(200),
  );
});

test.each(["word ", "x", " ", "\n", "| a | b |\n|-|-|\n", "- item\n", "code();\n"])(
  "an endless run of %j after an unclosed fence doesn't stall",
  (run) => {
    const text = "```js\n" + run.repeat(100_000 / run.length);
    expect(new CandidateFinder("markdown").push(text).at(-1)?.start).toBeGreaterThan(90_000);
  },
);

test.each([
  "Ask Dr. Osei, e.g. on Monday. ¦It costs $3.50 a day. ¦J. R. Smith pays.",
  "She took vitamin C. ¦The cold went. ¦See Fig. 3 and No. 7 in the U.S. Army list.",
  '"Why?" he asked. ¦"Because." ¦(Nobody laughed.) ¦*So* it ended. ¦1914 came.',
  "It sank.[1][2] ¦Nobody drowned.[citation needed] ¦Insurers paid.12 ¦They sued.",
  "we left early. ¦it was wet. ¦nobody cared",
  "Er kam am 3. Oktober an. ¦Dann ging er.",
  "« Il pleut. » ¦Elle sortit.",
  "「行こう。」と言った。¦外は雨だ！¦傘は？",
  "नदी बहती है। ¦नाव चलती है।",
  "هل وصلت؟ ¦نعم وصلت. ¦شكرا",
  "The valve con-\ntrols the flow of\nWater Street. ¦It is checked\nevery spring.",
  "Home\n¦About us\n¦Contact",
  "Ann: so that is where we left it and nobody objected\n¦Bob: right and then we went on to the budget",
])("candidates in %j", (marked) => {
  expect(textsOf(unitsOf(marked.replaceAll("¦", "")))).toEqual(marked.split("¦"));
});

test.each([
  ["a heading", "# A\n\nOne. Two.", "block block* sentence"],
  ["a fence", "Run:\n```sh\n# a. B\n```\nDone.", "block block line* line* block"],
  ["a stray fence", "```\n\nOne. Two.\n\n```js\na\n```", "block block sentence block line* line*"],
  ["a list", "- One. Two.\n  - Inner\n- Three\n\nAfter.", "block sentence* line* line* block"],
  ["a quote in a list", "- One\n\n  > Two\n\n- Three", "block block* line*"],
  ["a stray number", "1. One. Two.\n\nThree.", "block sentence block"],
  ["a table", "a | b\n-|-\n1 | 2\n\nAfter.", "block line* line* block"],
  ["a formula", "$$\na. B\n$$\nAfter.", "block line* line* block"],
  ["a comment", "<!--\n# a\n-->\nAfter.", "block line* line* block"],
  ["front matter", "---\ntitle: A\n---\n# A", "block line* line* block*"],
  ["code in a quote", "> One.\n>\n> ```\n> a\n> ```", "block block line* line*"],
  ["indented code", "Run:\n\n    a = 1;\n    b = 2;\n\nDone.", "block block line* block"],
  ["indented prose", "    Rents rose in May. Wages did not.", "block sentence"],
])("%s", (_, text, outline) => expect(outlineOf(text)).toBe(outline));

test("headings form a path, in which a lone title doesn't count as the top level", () => {
  const headings = unitsOf("Guide\n=====\n\n## Soil ##\n\n### Clay\n\nWater\n---").filter(
    (unit) => unit.headingLevel,
  );
  expect(headings.map(({ headings, topLevel }) => [headings.join("/"), topLevel])).toEqual([
    ["Guide", true],
    ["Guide/Soil", true],
    ["Guide/Soil/Clay", false],
    ["Guide/Water", true],
  ]);
});

test("a rule under a sentence makes no heading, and plain text has none at all", () => {
  expect(unitsOf("It ended there.\n---\nNext.").flatMap(({ headings }) => headings)).toEqual([]);
  expect(findUnits("# A\n\n```\nb\n```", "text").filter((unit) => unit.bound || unit.headingLevel)).toEqual(
    [],
  );
});

describe("files as people save them have the candidates of the clean text", () => {
  const clean =
    "The café opened in the spring of that year and sold bread. Its owner, Dr. Osei, had been a baker. It closed.";
  const spoken = (text: string) =>
    textsOf(unitsOf(text)).map((unit) => withoutCueHeaders(unit).normalize().replace(/\s+/g, " ").trim());
  const lines = clean.match(/\S.{0,38}(?= |$)/g)!;
  const cues = lines.map((line, i) => `00:00:0${i}.000 --> 00:00:0${i + 1}.000\n${line}\n\n`);

  test.each([
    ["a byte order mark", "\ufeff" + clean],
    ["no-break spaces", clean.replaceAll(" ", "\u00a0")],
    ["decomposed accents", clean.normalize("NFD")],
    ["hard wraps with CRLF", lines.join("\r\n")],
    ["hard wraps with CR", lines.join("\r")],
    ["a page break", clean.replace(" spring", "\n\n\fspring")],
    ["SRT captions", cues.map((cue, i) => `${i + 1}\n${cue}`).join("")],
    ["WebVTT captions", `WEBVTT\n\n${cues.join("")}`],
  ])("%s", (_, text) => expect(spoken(text)).toEqual(spoken(clean)));
});

test("a stretch without sentences has a candidate every few words", () => {
  const words = Array.from({ length: 1000 }, (_, i) => ((i * 7919) % 100_003).toString(36)).join(" ");
  const units = unitsOf(words).slice(1);
  expect(units.length).toBeGreaterThan(50);
  expect(units.filter(({ gap, start }) => gap !== "word" || words[start - 1] !== " ")).toEqual([]);
});

test("both halves of a split unit stay in its block", () => {
  expect(splitUnit(unitsOf("# Big title")[0], 6)).toMatchObject([
    { start: 0, text: "# Big ", headingLevel: 1, bound: false },
    { start: 6, text: "title", gap: "word", headingLevel: undefined, bound: true, headings: ["Big title"] },
  ]);
});
