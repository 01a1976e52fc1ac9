import fc from "fast-check";
import type { SegmentOptions } from "../../lib/options";

export type Range = [start: number, end: number];

/** A text, and where its structure is known to be. */
export interface Document {
  text: string;
  /** Code, tables, lists and formulas, without the white space around them. */
  blocks: Range[];
  /** From the start of each heading that prose follows, to the end of the first word of that prose. */
  headings: Range[];
}

/** Parameters for `fc.assert`. `FUZZ_SEED` and `FUZZ_RUNS` turn the quick run into a search. */
export const seeded = (numRuns: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 20),
  numRuns: Number(process.env.FUZZ_RUNS ?? numRuns),
});

const joined = (part: fc.Arbitrary<string>, separator: string, minLength: number, maxLength: number) =>
  fc.array(part, { minLength, maxLength, size: "max" }).map((parts) => parts.join(separator));

const word = fc.constantFrom(
  ..."the river of boats carries grain north in spring while harbours freeze über 山川 cafe\u0301 👩‍👩‍👧 42 नदी".split(
    " ",
  ),
);
const words = (most: number) => joined(word, " ", 1, most);
const sentence = fc
  .tuple(fc.constantFrom("The", "Some", "Later", "Nobody"), words(14), fc.constantFrom(".", "!", "?", '."'))
  .map(([first, rest, stop]) => `${first} ${rest}${stop}`);
const paragraph = joined(sentence, " ", 1, 6);
const heading = fc
  .tuple(fc.integer({ min: 1, max: 4 }), words(3))
  .map(([n, title]) => `${"#".repeat(n)} ${title}`);

const codeLine = fc.constantFrom(
  "# a comment. Not a heading.",
  "  run(a, b);",
  "",
  "- x",
  "const total = 1 + 2;",
);
const code = fc
  .tuple(fc.constantFrom("```", "~~~"), joined(codeLine, "\n", 1, 8))
  .map(([fence, body]) => `${fence}js\n${body}\n${fence}`);
const table = joined(
  words(3).map((cell) => `| ${cell} | 4 |`),
  "\n",
  1,
  6,
).map((rows) => `| a | b |\n|---|---|\n${rows}`);
const list = fc
  .tuple(fc.constantFrom("- ", "1. "), fc.array(joined(sentence, " ", 1, 2), { minLength: 2, maxLength: 5 }))
  .map(([marker, items]) => items.map((item) => marker + item).join("\n"));
const formula = fc.constant("$$\na = b. C\n+ d\n$$");

const kind = (name: string, text: fc.Arbitrary<string>) => text.map((text) => ({ name, text }));
const part = fc.oneof(
  { arbitrary: kind("prose", paragraph), weight: 4 },
  { arbitrary: kind("heading", heading), weight: 2 },
  kind("list", list),
  { arbitrary: kind("block", fc.oneof(code, table, formula)), weight: 2 },
);

/** Well-formed Markdown, with any line ending. */
export const markdownDocuments: fc.Arbitrary<Document> = fc
  .tuple(fc.array(part, { maxLength: 14, size: "max" }), fc.constantFrom("\n", "\r\n", "\r"), fc.nat(2))
  .map(([parts, lineEnd, finalLineEnds]) => {
    const document: Document = { text: "", blocks: [], headings: [] };
    let previous = { name: "", start: 0 };
    for (const { name, text } of parts) {
      // Two lists in a row would be one.
      if (name === "list" && previous.name === "list") continue;
      if (document.text) document.text += lineEnd.repeat(2);
      const start = document.text.length;
      document.text += text.replaceAll("\n", lineEnd);
      if (name === "block" || name === "list") document.blocks.push([start, document.text.length]);
      if (name === "prose" && previous.name === "heading") {
        document.headings.push([previous.start, start + text.indexOf(" ")]);
      }
      previous = { name, start };
    }
    document.text += lineEnd.repeat(finalLineEnds);
    return document;
  });

const scrap = fc.constantFrom(
  ...[
    " ",
    "    ",
    "\t",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\f",
    "\u00a0",
    "\ufeff",
    "\0",
    "\ud83e",
    "\udda9",
    "\u0301",
    "\u200d",
  ],
  ...[
    "# ",
    "## ",
    "```",
    "~~~",
    "$$",
    "---",
    "===",
    "- ",
    "1. ",
    "> ",
    "|",
    "|-|",
    "<!--",
    "-->",
    "<|endoftext|>",
  ],
  ...[
    "word",
    "Word",
    "Dr.",
    ". ",
    "?",
    "。",
    "山川",
    "🦩",
    "🇫🇷",
    "👩‍👩‍👧",
    "한",
    "कि",
    "\u0600",
    "12",
    "'s",
    "/",
    "[1]",
  ],
  "00:00:01,000 --> 00:00:02,000",
);
const run = fc
  .tuple(scrap, fc.integer({ min: 2, max: 700 }))
  .map(([text, times]) => text.repeat(times).slice(0, 2500));

/** Scraps of markup, white space and awkward Unicode in any order, with some long runs. */
export const hostileTexts = joined(fc.oneof({ arbitrary: scrap, weight: 40 }, run), "", 0, 80);

const customTokenizers = [
  (text: string) => Math.ceil(text.length / 4),
  (text: string) => 2 + text.split(/\s+/).filter(Boolean).length,
  // The whole costs more than its parts.
  (text: string) => Math.floor(text.length ** 1.3 / 8),
];

const caps = fc.oneof(
  fc.record({ maxChars: fc.oneof(fc.integer({ min: 4, max: 60 }), fc.integer({ min: 60, max: 1500 })) }),
  fc.record(
    {
      maxTokens: fc.integer({ min: 4, max: 150 }),
      maxChars: fc.integer({ min: 4, max: 600 }),
      tokenizer: fc.constantFrom<SegmentOptions["tokenizer"]>(
        "cl100k_base",
        "o200k_base",
        ...customTokenizers,
      ),
    },
    { requiredKeys: ["maxTokens"] },
  ),
  fc.constantFrom({}, { maxTokens: Infinity }),
);

/** Valid options that every model accepts. */
export const anyOptions: fc.Arbitrary<SegmentOptions> = fc
  .tuple(
    caps,
    fc.record(
      {
        level: fc.constantFrom("paragraph" as const, "section" as const),
        context: fc.boolean(),
        overlap: fc.nat(3),
        minChars: fc.nat(4),
        minTokens: fc.nat(4),
      },
      { requiredKeys: [] },
    ),
  )
  .map(([caps, others]) => ({ ...caps, ...others }));
