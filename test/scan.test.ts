import { readdirSync, statSync } from "node:fs";
import { packagePath } from "../lib/paths";
import { POST, SUBJECT_STARTS, startsOf, useSegmenter } from "./support/segmenters";

const UNCAPPED = { maxTokens: Infinity };
const scan = useSegmenter({});
const rules = useSegmenter({ model: "rules" });
const cutsOf = async (text: string, options = {}) =>
  startsOf(await scan().segment(text, { ...UNCAPPED, ...options })).slice(1);

test.each([
  ["as written", POST],
  ["with no line breaks", POST.replaceAll("\n", " ")],
])("finds most of the post's subjects, %s", async (_, text) => {
  const cuts = await cutsOf(text);
  expect(SUBJECT_STARTS.filter((start) => cuts.includes(start)).length).toBeGreaterThanOrEqual(4);
  expect(cuts.length).toBeLessThanOrEqual(9);
});

test("each level's cuts are among those of the level below", async () => {
  const text = POST.replaceAll("\n", " ");
  const [paragraphs, sections, chapters] = await Promise.all(
    ["paragraph", "section", "chapter"].map((level) => cutsOf(text, { level, minChars: 0 })),
  );
  expect(paragraphs.length).toBeGreaterThan(sections.length);
  expect(paragraphs).toEqual(expect.arrayContaining(sections));
  expect(sections).toEqual(expect.arrayContaining(chapters));
});

test.each(["paragraph", "section", "chapter"] as const)(
  "under headings, a %s is what rules makes it",
  async (level) => {
    const [first, second] = [SUBJECT_STARTS[0], SUBJECT_STARTS[3]];
    const text = `# A letter\n\n${POST.slice(0, first)}## Home\n\n${POST.slice(first, second)}## Away\n\n${POST.slice(second)}`;
    expect(await cutsOf(text, { level })).toEqual(
      startsOf(await rules().segment(text, { ...UNCAPPED, level })).slice(1),
    );
  },
);

test("a title alone leaves the sections to the model", async () => {
  expect((await cutsOf(`# A letter\n\n${POST}`)).length).toBeGreaterThan(2);
});

test.each([
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text: string) => `\ufeff${text}`],
  ["no-break spaces", (text: string) => text.replaceAll(" a ", " a\u00a0")],
  ["hard wraps", (text: string) => text.replace(/(.{68,}?) /g, "$1\n")],
])("a file with %s is cut at the same words", async (_, save) => {
  const words = async (text: string) =>
    (await scan().segment(text, UNCAPPED)).map((segment) => segment.text.trim().split(/\s+/).join(" "));
  expect(await words(save(POST))).toEqual(await words(POST));
});

const SUBJECTS = {
  German: [
    "Die Stadt liegt am Ufer eines breiten Flusses. Im Norden erheben sich bewaldete Hügel. Das Klima ist mild, und im Winter fällt nur wenig Schnee. Der meiste Regen fällt im Juni und im Juli. ",
    "Der örtliche Fußballverein wurde 1921 gegründet. Die Mannschaft spielt seit zehn Jahren in der dritten Liga. Das Stadion fasst achttausend Zuschauer. Daneben gibt es einen Handballverein und einen Ruderclub.",
  ],
  Japanese: [
    "町は大きな川の岸に位置している。北側には森に覆われた丘が広がる。気候は温暖で、冬の積雪は少ない。雨は六月と七月に最も多い。",
    "地元のサッカークラブは1921年に設立された。チームは十年前から三部リーグでプレーしている。スタジアムは八千人を収容する。ほかにハンドボールのクラブもある。",
  ],
};

test.each(Object.entries(SUBJECTS))("%s is cut where its subject changes", async (_, [first, second]) => {
  expect(await cutsOf(first + second)).toContain(first.length);
});

test("a document that changes language gets the right model in each part", async () => {
  const english = POST.replaceAll("\n", " ");
  const cuts = await cutsOf(english + `${SUBJECTS.German.join("")} `.repeat(8));
  const early = (all: number[]) => all.filter((cut) => cut < english.length / 2);
  expect(early(cuts)).not.toEqual([]);
  expect(early(cuts)).toEqual(early(await cutsOf(english)));
  expect(cuts.filter((cut) => cut > english.length + 1000).length).toBeGreaterThan(2);
});

test("the models come to less than 40 MB", () => {
  const files = readdirSync(packagePath("models"), { recursive: true, encoding: "utf8" });
  expect(files.reduce((sum, file) => sum + statSync(packagePath("models", file)).size, 0)).toBeLessThan(40e6);
});
