import fc from "fast-check";
import * as editing from "../lib/text/align/edit-costs";
import { locateHeads } from "../lib/text/align/locate-heads";
import { DAMAGE, headAt, seededPick, type Pick } from "./support/damaged-heads";

jest.mock("../lib/text/align/edit-costs", () => {
  const actual = jest.requireActual<typeof editing>("../lib/text/align/edit-costs");
  return { ...actual, editCosts: jest.fn(actual.editCosts) };
});

function joined(sentences: string[]) {
  let length = 0;
  const starts = sentences.map((sentence) => (length += sentence.length) - sentence.length);
  return { text: sentences.join(""), starts };
}

/** What follows each cut, up to the end of the text. */
function cutsIn(sentences: string[], heads: string[]) {
  const { text, starts } = joined(sentences);
  return locateHeads(text, heads, starts).map((at) => (at === undefined ? at : text.slice(at)));
}

const SCRIPTS = {
  Latin: { letters: [..."etaoinshrdlucmfwypé"], longest: 9, space: " ", stop: ". " },
  Cyrillic: { letters: [..."оеаинтсрвлкмдпуяй"], longest: 9, space: " ", stop: ". " },
  Han: {
    letters: [..."山川河海天地日月水火木金土人手口心雨风云花草鸟鱼马牛羊车门书"],
    longest: 3,
    space: "",
    stop: "。",
  },
};

function sentencesIn(script: (typeof SCRIPTS)["Latin"], count: number, pick: Pick): string[] {
  const { letters, longest, space, stop } = script;
  const word = () =>
    Array.from({ length: 2 + pick(longest - 1) }, () => letters[pick(letters.length)]).join("");
  return Array.from({ length: count }, () => Array.from({ length: 8 + pick(8) }, word).join(space) + stop);
}

describe.each(Object.entries(SCRIPTS))("in %s script", (_, script) => {
  test.each(Object.entries(DAMAGE))("heads land exactly, damaged by: %s", (_, damage) => {
    const pick = seededPick(1);
    const { text, starts } = joined(sentencesIn(script, 600, pick));
    const wanted = starts.filter((_, index) => index % 3 === 0);
    const heads = wanted.map((start) => damage(headAt(text, start), pick));
    const exact = locateHeads(text, heads, starts).filter((at, index) => at === wanted[index]);
    expect(exact.length / wanted.length).toBeGreaterThanOrEqual(0.97);
  });

  test("invented heads land nowhere and move no others", () => {
    const property = fc.property(fc.integer(), (seed) => {
      const pick = seededPick(seed);
      const { text, starts } = joined(sentencesIn(script, 30, pick));
      const wanted = starts.map((start) => (pick(2) ? start : undefined));
      const invented = () => headAt(sentencesIn(script, 1, pick)[0], 0);
      const heads = wanted.map((start) => (start === undefined ? invented() : headAt(text, start)));
      expect(locateHeads(text, heads, starts)).toEqual(wanted);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

test("offsets rise and keep graphemes whole, whatever the text and heads", () => {
  const awkward = [
    "a",
    "ab ",
    " ",
    "\r\n",
    "山",
    "𠮷",
    "ก",
    "ำ",
    "\u0301",
    "\u200d",
    "🦩",
    "\ud800",
    "\0",
    "“",
    "ﬁ",
  ];
  const texts = fc.string({ unit: fc.constantFrom(...awkward), size: "medium", maxLength: 40 });
  const property = fc.property(texts, fc.array(fc.nat(40)), (text, froms) => {
    const heads = froms.map((from) => text.slice(from, from + 12));
    const offsets = locateHeads(text, heads, [0]).filter((at) => at !== undefined);
    const graphemeStarts = [...new Intl.Segmenter().segment(text)].map(({ index }) => index);
    expect(offsets).toEqual(graphemeStarts.filter((start) => offsets.includes(start)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a repeated head takes the occurrence between its neighbours", () => {
  const refrain = "Mind the gap between the train and the platform. ";
  const stops = sentencesIn(SCRIPTS.Latin, 400, seededPick(1));
  const { text, starts } = joined(stops.flatMap((stop) => [stop, refrain]));
  const heads = [stops[200], "mind the gap betwen the train", stops[201], stops[390], refrain];
  expect(locateHeads(text, heads, starts)).toEqual([400, 401, 402, 780, 781].map((index) => starts[index]));
});

test("a head out of order, or written twice, is the only one lost", () => {
  const sentences = sentencesIn(SCRIPTS.Latin, 6, seededPick(1));
  const { text, starts } = joined(sentences);
  const heads = [0, 5, 1, 2, 2, 3].map((index) => headAt(text, starts[index]));
  expect(locateHeads(text, heads, starts)).toEqual([
    0,
    undefined,
    starts[1],
    starts[2],
    undefined,
    starts[3],
  ]);
});

test.each([
  ["a short head", ["Ask us. ", "FAQ"], "faq", "FAQ"],
  ["a short head with a typo", ["Read on. ", "Background"], "Backgruond", "Background"],
  ["no part of a longer word", ["Read on. ", "Articles follow."], "Art", undefined],
  ["a sentence start before a mention", ["We like soil a lot. ", "Soil matters."], "Soil", "Soil matters."],
  [
    "an added first word",
    ["It rained. ", "The valve is checked every spring."],
    "So the valve is checked every spring",
    "The valve is checked every spring.",
  ],
  [
    "a word in a transcript",
    ["so we moved the launch and then we had lunch"],
    "Then we had lunch.",
    "then we had lunch",
  ],
  ["an opening quote", ['and at the end she said "we sail at dawn"'], "we sail at dawn", '"we sail at dawn"'],
  ["a line's markup", ["the notes of the meeting\n## Harbour fees"], "Harbour fees", "## Harbour fees"],
  ["a bullet", ["things that we must pack\n- a warm coat"], "A warm coat", "- a warm coat"],
  [
    "an opening bracket without spaces",
    ["朝からずっと雨でしたが彼は「昼は晴れる」と言った"],
    "昼は晴れる",
    "「昼は晴れる」と言った",
  ],
  ["Thai", ["วันนี้ฝนตกหนักมากทั้งวันรถไฟออกจากสถานีตอนเช้า"], "รถไฟออกจากสถานี", "รถไฟออกจากสถานีตอนเช้า"],
  ["full-width and sharp s", ["Ja. ", "Straße 12 ist zu."], "STRASSE １２", "Straße 12 ist zu."],
  ["the text after a rule", ["One.\n\n", "---\n\n", "Trains stop."], "Trains stop", "Trains stop."],
  [
    "a rule that the head has",
    ["One.\n\n", "---\n\n", "Trains stop."],
    "--- Trains stop",
    "---\n\nTrains stop.",
  ],
  ["nothing for a head without letters", ["One. ", "... Two."], "...", undefined],
])("finds %s", (_, sentences, head, rest) => {
  expect(cutsIn(sentences, [head])).toEqual([rest]);
});

test("ten times the repetitive text and heads take ten times the comparisons", () => {
  const comparisons = (count: number) => {
    const { text, starts } = joined(Array<string>(count * 10).fill("Mind the gap. "));
    jest.mocked(editing.editCosts).mockClear();
    const offsets = locateHeads(text, Array<string>(count).fill("Mind the gap."), starts);
    expect(offsets).toEqual(starts.slice(0, count));
    return jest.mocked(editing.editCosts).mock.calls.length;
  };
  expect(comparisons(1000)).toBeLessThan(12 * comparisons(100));
});
