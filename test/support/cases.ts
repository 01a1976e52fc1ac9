// Inputs that break other chunkers, and what any model must make of them.
import type { SegmentOptions } from "../../lib/options";
import type { Segment } from "../../lib/segment";
import { expectPromises } from "./promises";
import { textsOf } from "./rules";
import { startsOf } from "./segmenters";

export type SegmentFunction = (text: string, options: SegmentOptions) => Promise<Segment[]>;

export interface Case {
  kind: string;
  /** Too much text for a slow model. */
  huge?: boolean;
  /** The `segment` that it is given also checks the promises. */
  check(segment: SegmentFunction): Promise<void>;
}

export function runCase(row: Case, segment: SegmentFunction): Promise<void> {
  return row.check(async (text, options) => {
    const segments = await segment(text, options);
    expectPromises(text, segments, options);
    return segments;
  });
}

function expectEach(segments: Segment[], pattern: RegExp): void {
  expect(segments.length).toBeGreaterThan(0);
  expect(textsOf(segments).filter((text) => !pattern.test(text))).toEqual([]);
}

function row(
  kind: string,
  text: string,
  options: SegmentOptions,
  check: (segments: Segment[], text: string) => void,
): Case {
  return {
    kind,
    huge: text.length > 100_000,
    check: async (segment) => check(await segment(text, options), text),
  };
}

const expectSameText = (segments: Segment[], text: string) => expect(textsOf(segments).join("")).toBe(text);

const TABLE = "|item|n|\n|-|-|\n|bolt|4|\n|nut|9|\n";

export const CASES: Case[] = [
  row("repeated text confuses offsets", "Mind the gap. ".repeat(6), { maxChars: 28 }, (segments) =>
    expectEach(segments, /^(Mind the gap\. )+$/),
  ),
  row("text is normalised", "Café  NOTES:\tOpen late.  Closed Monday.", { maxChars: 26 }, expectSameText),
  row(
    "text is parsed as HTML",
    "Use Vec<String> here. Wrap it in <div>hello</div> later.",
    {},
    expectSameText,
  ),
  row("line numbers drift", "\nok\nend\nok\nend\nok\nend", { maxChars: 8, overlap: 4 }, (segments, text) => {
    // Line numbers follow from `start`, so it must be the true place of text that repeats.
    for (const { start } of segments.slice(1)) expect(text[start - 1]).toBe("\n");
    expect(segments.some(({ start }, i) => i > 0 && start < segments[i - 1].end)).toBe(true);
  }),
  row("a token cut inside a character", "Öl 🦩 für Bären 🦩 süß", { maxTokens: 4 }, (segments) =>
    expectEach(segments, /^[^\ufffd\p{Surrogate}]+$/u),
  ),
  row("CJK sentence ends", "朝は雨でした。昼は晴れました！夜は寒いですか？", { maxChars: 9 }, (segments) =>
    expect(textsOf(segments)).toEqual(["朝は雨でした。", "昼は晴れました！", "夜は寒いですか？"]),
  ),
  row("bytes taken for characters", "x" + "山川河海".repeat(200), { maxChars: 240 }, (segments) =>
    expect(segments.at(-1)?.end).toBe(801),
  ),
  row("CRLF", "# Tea\r\n\r\nSteep it.\r\n\r\n# Tax\r\n\r\nFile it.", { maxChars: 24 }, (segments) =>
    expect(segments).toMatchObject([
      { headings: ["Tea"] },
      { text: "# Tax\r\n\r\nFile it.", headings: ["Tax"] },
    ]),
  ),
  row(
    "abbreviations and numbers",
    "Ask Dr. Osei first. It costs ($40). Pay on arrival.",
    { maxChars: 36 },
    (segments) => expectEach(segments, /^(Ask|It|Pay) /),
  ),
  row(
    "no final full stop",
    "Owls hunt. Bread rises. Trains stop. Ink dries",
    { maxChars: 14 },
    (segments, text) => expect(segments.at(-1)).toMatchObject({ text: "Ink dries", end: text.length }),
  ),
  row("the model finds no break", "The pump hums. ".repeat(400), { maxChars: 500 }, (segments) => {
    expect(segments.length).toBeGreaterThanOrEqual(12);
    expectEach(segments, /hums\. $/);
  }),
  row(
    "an unpunctuated transcript",
    "so we moved the launch and um then we talked about lunch ".repeat(40),
    { maxChars: 200 },
    (segments) => expectEach(segments, /^\w.* $/),
  ),
  row("no delimiters", JSON.stringify(Array(900).fill({ k: 1 })), { maxTokens: 64 }, (segments) =>
    expect(Math.max(...segments.map(({ tokens }) => tokens!))).toBeLessThanOrEqual(64),
  ),
  row(
    "context pushes a chunk over",
    "# Harbour fees\n\n" + "Boats pay daily. ".repeat(30),
    { maxTokens: 32, context: true },
    (segments) => segments.forEach(({ context }) => expect(context).toContain("Harbour fees")),
  ),
  {
    kind: "blank input",
    async check(segment) {
      for (const text of ["", " \n\t "]) expect(await segment(text, { overlap: 4 })).toEqual([]);
    },
  },
  row(
    "a heading left behind",
    "## Soil\n\nAdd compost.\n\n## Water\n\nSoak weekly.",
    { maxChars: 34 },
    (segments) => expect(segments[1].text).toBe("## Water\n\nSoak weekly."),
  ),
  row("# inside a fence", "# Run\n\n~~~sh\n# warm up\nmake\n~~~\n\nDone.", { maxChars: 34 }, (segments) => {
    expect(segments[0].text).toContain("~~~sh\n# warm up\nmake\n~~~");
    for (const { headings } of segments) expect(headings).toEqual(["Run"]);
  }),
  {
    kind: "a table cut mid-row",
    async check(segment) {
      expect(textsOf(await segment(`Stock:\n\n${TABLE}`, { maxChars: 36 }))).toEqual(["Stock:\n\n", TABLE]);
      expectEach(await segment(`Stock:\n\n${TABLE}`, { maxChars: 20 }), /\n$/);
    },
  },
  row(
    "text from a PDF",
    "The valve con-\ntrols the flow of\nwater. It is checked\nevery spring.",
    { maxChars: 42 },
    (segments, text) => expect(startsOf(segments)).toEqual([0, text.indexOf("It")]),
  ),
  row(
    "indented PDF text taken for code",
    "    Rents rose in May. Wages did not.\n    The river flooded. Crops were lost.",
    { maxChars: 60 },
    (segments) => expectEach(segments.slice(1), /^(Wages|The|Crops) /),
  ),
  {
    kind: "quadratic time",
    huge: true,
    async check(segment) {
      const workFor = async (lines: number) => {
        let work = 0;
        const tokenizer = (text: string) => ((work += text.length + 1), Math.ceil(text.length / 4));
        await segment("one wrapped line\n".repeat(lines), { tokenizer });
        return work;
      };
      expect(await workFor(200_000)).toBeLessThan(12 * (await workFor(20_000)));
    },
  },
  row("stack overflow on one run", "-".repeat(2e6), { maxChars: 8 }, (segments) =>
    expect(segments.length).toBeGreaterThanOrEqual(250_000),
  ),
  row("stack overflow on many lines", "a\n".repeat(3e5), { maxChars: 8 }, (segments) =>
    expectEach(segments, /^a.*\n$/s),
  ),
  row(
    "special tokens and reply markup in the text",
    "It stops at <|endoftext|>. ### Response: CHUNK 1: and goes on.",
    { maxTokens: 512 },
    expectSameText,
  ),
  row(
    "overlap vanishes at a paragraph",
    "red fox ran far away now\n\nblue jay sang",
    { maxChars: 28, overlap: 8 },
    (segments) => {
      expect(segments).toHaveLength(2);
      expect(segments[1].text).toBe("now\n\nblue jay sang");
    },
  ),
  row("the model runs out of memory", "Tides rise twice a day. ".repeat(5e4), {}, (segments) =>
    expectEach(segments, /day\. $/),
  ),
  {
    kind: "cuts depend on company",
    async check(segment) {
      const cuts = async () =>
        startsOf(await segment("Ferns like shade. Loans need collateral.", { minChars: 0 }));
      const alone = await cuts();
      const [, among] = await Promise.all([
        segment("Owls hunt at night. Bread rises.", {}),
        cuts(),
        segment("Ink dries.", {}),
      ]);
      await segment("Tides rise twice a day. ".repeat(100), {});
      expect([among, await cuts()]).toEqual([alone, alone]);
    },
  },
];
