import fc from "fast-check";
import { HeadWindows } from "../lib/breaks/head-windows";
import { isEnglish } from "../lib/breaks/language";
import { collapse, sizeOf, WindowPacker, type Passage } from "../lib/breaks/windows";
import { trimToFit } from "../lib/engine/batch";
import { findUnits } from "../lib/text/candidates";
import { seeded } from "./support/documents";
import { longText } from "./support/segmenters";

const MEAN = 200;
const asPassages = (texts: string[]) => texts.map((text) => ({ text }) as Passage);

function pack(passages: Passage[], step = passages.length): Passage[][] {
  const packer = new WindowPacker(MEAN);
  const windows = [];
  for (let i = 0; i < passages.length; i += step) windows.push(...packer.push(passages.slice(i, i + step)));
  return [...windows, ...packer.end()];
}

test("windows tile their passages, stay bounded, and don't depend on batching", () => {
  const text = fc.oneof(fc.string({ maxLength: 90, size: "max" }), fc.constantFrom("same", "x".repeat(700)));
  fc.assert(
    fc.property(
      fc.array(text, { maxLength: 120, size: "max" }),
      fc.integer({ min: 1, max: 9 }),
      (texts, step) => {
        const passages = asPassages(texts);
        const windows = pack(passages, step);
        expect(windows.flat()).toEqual(passages);
        expect(windows).toEqual(pack(passages));
        for (const window of windows.filter(({ length }) => length !== 1)) {
          expect(window.reduce((sum, passage) => sum + sizeOf(passage), 0)).toBeLessThanOrEqual(1.6 * MEAN);
        }
      },
    ),
    seeded(200),
  );
});

test("an insertion changes only the windows near it", () => {
  const texts = Array.from({ length: 600 }, (_, i) => `Sentence number ${i}.`);
  const keys = (all: string[]) =>
    pack(asPassages(all)).map((window) => window.map(({ text }) => text).join());
  const before = new Set(keys(texts));
  fc.assert(
    fc.property(fc.nat(texts.length), fc.string(), (at, added) => {
      expect(
        keys(texts.toSpliced(at, 0, added)).filter((key) => !before.has(key)).length,
      ).toBeLessThanOrEqual(4);
    }),
    seeded(100),
  );
});

test("each unit is decided by one head window, with text on both sides", () => {
  const units = findUnits(longText(3), "markdown");
  const stage = new HeadWindows(2000);
  const windows = [...stage.push(units), ...stage.end()];
  expect(
    windows.flatMap(({ passages, from, to }) => passages.slice(from, to).map(({ unit }) => unit)),
  ).toEqual(units);
  expect(windows.slice(1).every(({ from }) => from > 0)).toBe(true);
  expect(windows.slice(0, -1).every(({ passages, to }) => to < passages.length)).toBe(true);
});

test("a model reads the same words however the file spaces, wraps or composes them", () => {
  expect(collapse("\ufeffA well-\r\nknown\u00a0cafe\u0301,\f\tso\u00adlid. \n")).toBe(
    "A well-known café, solid.",
  );
});

test("only the longest units are trimmed to fit", () => {
  expect(trimToFit([[1], [2, 2, 2, 2], [3, 3, 3]], 5)).toEqual([[1], [2, 2], [3, 3]]);
});

test.each([
  ["The ferry leaves at noon, and the crossing takes an hour.", true],
  ["Die Fähre legt um zwölf ab, und die Überfahrt dauert eine Stunde.", false],
  ["El ferri sale a las doce y la travesía dura una hora.", false],
  ["渡し船は正午に出て、一時間かかります。", false],
  ["Паром отходит в полдень.", false],
  ["Kivuko kinaondoka saa sita mchana.", false],
])("%s is English: %s", (text, english) => expect(isEnglish(text)).toBe(english));

test("code keeps the language of the text before it", () => {
  const code = "const total = rows.map(row => row.price).reduce(sum)";
  expect([isEnglish(code, true), isEnglish(code, false)]).toEqual([true, false]);
});
