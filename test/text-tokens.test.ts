import fc from "fast-check";
import * as cl100k from "gpt-tokenizer/encoding/cl100k_base";
import * as o200k from "gpt-tokenizer/encoding/o200k_base";
import { tokenCounter } from "../lib/text/tokens";
import { hostileTexts, markdownDocuments, seeded } from "./support/documents";

const texts = fc.oneof(
  hostileTexts,
  markdownDocuments.map(({ text }) => text),
  fc.string({ unit: fc.constantFrom(..."aAsS1'/._- \n\r\t\x85\xa0\ufeff\u0301я山。é"), size: "medium" }),
  fc.string({ unit: "binary" }),
);

test.each([
  ["cl100k_base", cl100k],
  ["o200k_base", o200k],
] as const)("%s counts as the tokenizer does, with special tokens as plain text", (name, encoding) => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(tokenCounter(name)(text)).toBe(encoding.encode(text, { disallowedSpecial: new Set() }).length);
    }),
    seeded(400),
  );
});

test.each([NaN, -1, "3", Promise.resolve(3)])("a counting function may not return %p", (result) => {
  expect(() => tokenCounter(() => result as number)("text")).toThrow(/for the tokenizer's result, received/);
});
