import { boundaryF1, pk } from "../bench/metrics";
import { ReplyParser } from "../lib/engine/heads/reply";
import { readCorpus } from "../train/data/corpus";
import { fromMarkdown, fromMeeting, fromWiki727 } from "../train/data/document";
import { headExamples, scanExamples } from "../train/data/examples";
import { layOut } from "../train/data/layout";
import { addNoise } from "../train/data/noise";
import { Random } from "../train/data/random";
import { useFolders } from "./support/cli";

const MARKDOWN = `---
title: Notes
---
# Harbour

Boats moor here. Fees apply.

## Tides

### Spring

They run highest.

\`\`\`sh
# not a heading
\`\`\`

### Neap

They run lowest. Wait for them.

Check the table.
`;
const harbour = fromMarkdown("harbour", MARKDOWN);
const folderOf = useFolders();

test("Markdown's headings make sections, and an empty chapter passes its rank on", () => {
  expect(harbour.title).toBe("Harbour");
  expect(harbour.sections.map(({ title, isChapter, blocks }) => [title, isChapter, blocks.length])).toEqual([
    ["", true, 1],
    ["Spring", true, 2],
    ["Neap", false, 2],
  ]);
  expect(fromMarkdown("harbour", `\ufeff${MARKDOWN.replaceAll("\n", "\r\n")}`)).toEqual(harbour);
});

test("Wiki-727K's format and QMSum's meetings make sections", () => {
  const wiki = fromWiki727("1", "========,1,preface.\nA town.\n========,2,History.\nIt grew.\nIt shrank.\n");
  expect(wiki.sections[1]).toEqual({ title: "History", isChapter: true, blocks: ["It grew. It shrank."] });
  const meeting = fromMeeting({
    id: "m",
    meeting_transcripts: [
      { speaker: "A", content: "We 're on ." },
      { speaker: "B", content: "{vocalsound} Costs , then ." },
    ],
    topic_list: [{ topic: "Costs", relevant_text_span: [["1", "1"]] }],
  });
  expect(meeting.sections.map(({ blocks }) => blocks)).toEqual([["A: We're on."], ["B: Costs, then."]]);
});

test("a folder's documents are split into train and dev", () => {
  const folder = folderOf(
    Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`notes/${i}.md`, MARKDOWN])),
  );
  const [train, dev] = (["train", "dev"] as const).map((split) =>
    readCorpus(folder, split).map(({ id }) => id),
  );
  expect([train.length, dev.length, new Set([...train, ...dev]).size]).toEqual([10, 2, 12]);
});

test("a scan example labels the product's candidates, and shows layout as marks", () => {
  const sections = harbour.sections.map((section) => ({
    ...section,
    blocks: section.blocks.filter((b) => b[0] !== "`"),
  }));
  const [{ windows, levels }] = scanExamples(layOut(sections, "paragraphs"));
  expect(windows.flat().map((text, i) => [levels[i], text])).toEqual([
    [3, "Boats moor here."],
    [0, "Fees apply."],
    [3, "§ They run highest."],
    [2, "§ They run lowest."],
    [0, "Wait for them."],
    [1, "§ Check the table."],
  ]);
});

test("a head example has no line breaks in its text, and a reply that the engine can parse", () => {
  const [{ prompt, reply }] = headExamples(layOut(harbour.sections, "page"), () => "topic");
  expect(prompt.slice(1, -1).join("")).not.toContain("\n");
  expect(new ReplyParser().push(reply.join(""))).toMatchObject([
    { text: expect.stringMatching(/^Boats moor/), topic: "Introduction" },
    { text: expect.stringMatching(/^Spring They/), topic: expect.stringMatching(/^Spring/) },
    { text: expect.stringMatching(/^Neap They/), topic: expect.stringMatching(/^Neap/) },
  ]);
});

test("noise is seeded, and inserts each kind of block only after a section's first", () => {
  const noisy = (seed: number) => addNoise(harbour, new Random(String(seed)));
  const sections = Array.from({ length: 400 }, (_, seed) => noisy(seed)).flat();
  expect(noisy(7)).toEqual(noisy(7));
  for (const start of ["- ", "1. ", "| ", "```\n", "$$"]) {
    expect(sections.some(({ blocks }) => blocks.some((block) => block.startsWith(start)))).toBe(true);
    expect(sections.some(({ blocks }) => blocks[0].startsWith(start))).toBe(false);
  }
});

test("F1 and Pk count a cut at its nearest sentence", () => {
  const gold = { text: "", cuts: [40], sentenceStarts: [0, 10, 20, 30, 40, 50, 60, 70] };
  expect(boundaryF1([{ gold, cuts: [19, 42] }])).toBeCloseTo(200 / 3);
  // With a window of two, two of the six windows straddle the cut.
  expect([pk([{ gold, cuts: [] }]), pk([{ gold, cuts: [41] }])]).toEqual([100 / 3, 0]);
});
