import { ruleBreaks } from "../lib/breaks/rules";
import { LONGEST_UNCAPPED_BLOCK } from "../lib/fit/cores";
import { Fitter } from "../lib/fit/fitter";
import { resolveOptions, type SegmentOptions } from "../lib/options";
import { findUnits } from "../lib/text/candidates";
import type { Break } from "../lib/text/unit";
import { expectPromises } from "./support/promises";
import { fit, textsOf, type Scorer } from "./support/rules";

/** The rules, except at units that start with one of the keys. */
function scoring(changes: Record<string, Partial<Break>>): Scorer {
  const changeFor = (text: string) => Object.entries(changes).find(([key]) => text.startsWith(key))?.[1];
  return (units) => ruleBreaks(units).map((found) => ({ ...found, ...changeFor(found.unit.text) }));
}

/** Expects cuts at each ¦, and nowhere else. */
function expectCuts(marked: string, options: SegmentOptions, score?: Scorer): void {
  const text = marked.replaceAll("¦", "");
  const segments = fit(text, options, score);
  expect(textsOf(segments)).toEqual(marked.split("¦"));
  expectPromises(text, segments, options);
}

describe("levels and floors", () => {
  test.each([
    ["paragraph", "# T\n\nA.\n\n¦B.\n\n¦## U\n\nC.\n\n¦### V\n\nD."],
    ["section", "# T\n\nA.\n\nB.\n\n¦## U\n\nC.\n\n¦### V\n\nD."],
    ["chapter", "# T\n\nA.\n\nB.\n\n¦## U\n\nC.\n\n### V\n\nD."],
  ] as const)("%s", (level, marked) => expectCuts(marked, { level, minChars: 0 }));

  test("a first heading is no title if another of its level follows", () =>
    expectCuts("# A\n\nA.\n\n## U\n\nB.\n\n¦# B\n\nC.\n\n## V\n\nD.", { level: "chapter" }));

  test("the default floor spares a heading with a body; the caller's doesn't", () => {
    expectCuts("# A\n\nOne.\n\n¦# B\n\nTwo.\n\n# C", {});
    expectCuts("# A\n\nOne.\n\n# B\n\nTwo.", { minChars: 15 });
    expectCuts("# A\n\nOne.\n\n# B\n\nTwo.", { minTokens: 8 });
  });

  test("a short segment loses the weaker of its breaks", () => {
    const score = (short: number, last: number) =>
      scoring({ Short: { strength: short }, Last: { strength: last } });
    expectCuts("First comes this one. Short. ¦Last comes that one.", { minChars: 15 }, score(0.6, 0.9));
    expectCuts("First comes this one. ¦Short. Last comes that one.", { minChars: 15 }, score(0.9, 0.6));
  });

  test("front matter stays with the title", () =>
    expectCuts("---\na: 1\n---\n\n# T\n\nText.", { minChars: 0 }));
});

describe("under a cap", () => {
  test("a faint preference of the model decides", () => {
    expectCuts("Aa aa. Bb bb. ¦Cc cc. Dd dd. Ee ee.", { maxChars: 28 }, scoring({ Cc: { strength: 0.2 } }));
    expectCuts("Aa aa. Bb bb. Cc cc. ¦Dd dd. Ee ee.", { maxChars: 28 }, scoring({ Dd: { strength: 0.2 } }));
  });

  test("a sentence is broken to keep its heading, but a block is not", () => {
    expect(fit("# Title\n\nOne two three four.", { maxChars: 20 })[0].text).toMatch(/^# Title\n\nOne /);
    expectCuts("# Title\n\n¦```\nabcdefghij\n```", { maxChars: 20 });
  });

  test("code that fits stays whole inside a list that doesn't", () => {
    const text = "- Run this first.\n  ```\n  a\n  b\n  ```\n  Then wait a while.\n- Done.";
    expect(textsOf(fit(text, { maxChars: 24 })).some((part) => part.includes("```\n  a\n  b\n  ```"))).toBe(
      true,
    );
  });

  test("white space moves on only where it must", () => {
    expectCuts("```\nab\n```\n¦\nNext.", { maxChars: 11 });
    expectCuts("Abcdef\n¦\n# the\n¦\n|a|b|\n¦|-|-|", { maxChars: 7 });
    expectCuts(`One.    ¦${" ".repeat(8)}¦  Two.`, { maxChars: 8 });
  });

  test("a grapheme is cut only if it is over the cap, and a character never", () => {
    expectCuts("a\u0301¦b\u0301", { maxChars: 3 });
    expectCuts("🇫¦🇷", { maxChars: 3 });
    expect(() => fit("a🦩", { maxChars: 1 })).toThrow(/at least 2, .* offset 1, for maxChars, received 1/);
    expect(() => fit("🦩", { maxTokens: 1 })).toThrow(RangeError);
    expect(() => fit("a\r\nb", { maxChars: 1 })).toThrow(RangeError);
  });

  test("text that fits by its own count is not cut because its parts add up to more", () => {
    expectCuts("Aa b. Cc d. Ee f. Gg h.", { maxTokens: 6, tokenizer: (text) => Math.ceil(text.length / 4) });
  });
});

describe("what a model says", () => {
  test("a break just after a heading moves before it", () => {
    const score = scoring({ "#": { strength: 0 }, Two: { strength: 0.9 } });
    expectCuts("One.\n\n¦## B\n\nTwo.", { minChars: 0 }, score);
  });

  test("a topic covers every piece of its section, and a head only the first", () => {
    const score = scoring({
      Aa: { topic: "A", summary: "About A.", head: "Aa" },
      Cc: { strength: 0.6, head: "Cc" },
    });
    const labels = fit("Aa aa. Bb bb. Cc cc.", { maxChars: 8 }, score).map(({ head, topic, summary }) => [
      head,
      topic,
      summary,
    ]);
    expect(labels).toEqual([
      ["Aa", "A", "About A."],
      [undefined, "A", "About A."],
      ["Cc", undefined, undefined],
    ]);
  });
});

describe("context and overlap", () => {
  test("context has the heading path, and the header of a split table", () => {
    const segments = fit(`# A\n\n## B\n\n|k|v|\n|-|-|\n${"|bolt|4|\n".repeat(9)}`, {
      maxChars: 60,
      context: true,
    });
    expect(segments.at(-1)?.context).toBe("A > B\n\n|k|v|\n|-|-|\n");
  });

  test("context drops outer headings before a block is cut", () => {
    const segments = fit("# Outer\n\nA.\n\n## In\n\nB.\n\n```\nabcdefghijkl\n```", {
      maxChars: 26,
      context: true,
    });
    expect(segments.at(-1)).toMatchObject({ context: "In\n\n", text: "```\nabcdefghijkl\n```" });
  });

  test("overlap prefers a sentence start, and counts tokens under a token cap", () => {
    const text = "Owls hunt at night. Bread rises.\n\n# Next\n\nInk dries.";
    expect(fit(text, { maxChars: 60, overlap: 22 })[1].text).toMatch(/^Bread/);
    expect(fit(text, { maxTokens: 60, overlap: 4 })[1].text).toMatch(/^Bread/);
  });
});

describe("streaming and work", () => {
  const emittedBeforeEnd = (text: string, options: SegmentOptions) =>
    new Fitter(resolveOptions(options)).push(ruleBreaks(findUnits(text, "markdown")));

  test("a section comes out soon after the next begins", () => {
    expect(textsOf(emittedBeforeEnd("# A\n\nOne.\n\n# B\n\nTwo. Three.", {}))).toEqual(["# A\n\nOne.\n\n"]);
  });

  test.each(["The pump hums. ", "- item\n", " ", "x", "# h\n"])(
    "a run of %j is held back by a few caps at most",
    (run) => {
      const text = "Go.\n\n" + run.repeat(20_000 / run.length);
      expect(emittedBeforeEnd(text, { maxChars: 200 }).at(-1)?.end).toBeGreaterThan(text.length - 4000);
    },
  );

  test("without a cap, only a very long block can be cut", () => {
    const score = scoring({ "- b": { strength: 1 } });
    const listOf = (length: number) => "- a\n".repeat(length / 8) + "- b\n" + "- a\n".repeat(length / 8);
    expect(fit(listOf(LONGEST_UNCAPPED_BLOCK - 8), { maxTokens: Infinity }, score)).toHaveLength(1);
    expect(fit(listOf(LONGEST_UNCAPPED_BLOCK + 8), { maxTokens: Infinity }, score)).toHaveLength(2);
  });

  test.each(["word ", "x", " ", "?!", "- item\n", "|a|b|\n|-|-|\n", "```js\n", "# h\n", "> "])(
    "ten times as much %j takes about ten times the counting",
    (run) => {
      const workFor = (length: number) => {
        let work = 0;
        const tokenizer = (text: string) => ((work += text.length + 1), Math.ceil(text.length / 4));
        fit(`Go.\n\n${run.repeat(length / run.length)}.`, { maxTokens: 64, tokenizer });
        return work;
      };
      expect(workFor(100_000)).toBeLessThan(12 * workFor(10_000));
    },
  );

  test("a short text doesn't load the tokenizer", () => {
    jest.isolateModules(() => {
      const load = jest.fn();
      jest.doMock("gpt-tokenizer/encoding/cl100k_base", load);
      const isolated = jest.requireActual<{ fit: typeof fit }>("./support/rules");
      expect(isolated.fit("# A\n\nOne. Two.\n\n# B\n\nThree.")).toHaveLength(2);
      expect(load).not.toHaveBeenCalled();
      jest.dontMock("gpt-tokenizer/encoding/cl100k_base");
    });
  });
});

test("a list whose items run over unindented lines stays whole", () => {
  const list =
    "* Pack the tent.\nCheck its pegs.\nDry it first.\n* Fill the stove.\nTest it.\n\n* Go.\nLock up.\n\n";
  const before = "We leave at dawn on Friday, so do these now.\n\n";
  expect(textsOf(fit(`${before}${list}That is all there is to do.`, { maxChars: list.length }))[1]).toBe(
    list,
  );
});
