import { resolveOptions, type SegmentOptions } from "../lib/options";

test("the default cap applies only when neither cap is given", () => {
  expect(resolveOptions()).toMatchObject({ maxTokens: 512, maxChars: Infinity, level: "section" });
  expect(resolveOptions({ maxChars: 900 })).toMatchObject({ maxTokens: Infinity, overlapUnit: "chars" });
  expect(resolveOptions({ maxChars: Infinity })).toMatchObject({ maxTokens: Infinity, maxChars: Infinity });
  expect(resolveOptions({ maxChars: 900, maxTokens: 99 })).toMatchObject({
    maxTokens: 99,
    overlapUnit: "tokens",
  });
});

test("the default floor gives way to the caller's, and to a small cap", () => {
  expect(resolveOptions({ minTokens: 5 })).toMatchObject({ minTokens: 5, minChars: 0 });
  expect(resolveOptions({}, { minChars: 0 }).minChars).toBe(0);
  expect(resolveOptions({ maxChars: 20 }).minChars).toBe(5);
});

test.each<[unknown, ErrorConstructor, string]>([
  [null, TypeError, "Expected an object for options, received null"],
  [
    { maxTokens: "256" },
    TypeError,
    "Expected an integer of 1 or more, or Infinity for maxTokens, received '256'",
  ],
  [{ maxChars: 0 }, RangeError, "for maxChars, received 0"],
  [{ maxChars: 1.5 }, RangeError, "for maxChars, received 1.5"],
  [{ maxChars: 10, overlap: 10 }, RangeError, "Expected an integer from 0 to 9 for overlap"],
  [{ minTokens: 600 }, RangeError, "from 0 to 512 for minTokens"],
  [{ level: "page" }, RangeError, "one of 'paragraph', 'section', 'chapter' for level"],
  [{ tokenizer: "gpt2" }, RangeError, "or a function that counts tokens for tokenizer"],
  [{ context: 1 }, TypeError, "true or false for context"],
  [{ signal: {} }, TypeError, "an AbortSignal for signal"],
  [{ onProgress: true }, TypeError, "a function for onProgress"],
  [{ max_token: 5 }, TypeError, "Unknown option max_token. Did you mean maxTokens?"],
  [{ chunkOverlap: 5 }, TypeError, "Did you mean overlap?"],
  [{ colour: 5 }, TypeError, "The options are maxTokens, "],
])("%j is refused", (options, Class, message) => {
  const resolve = () => resolveOptions(options as SegmentOptions);
  expect(resolve).toThrow(Class);
  expect(resolve).toThrow(message);
});
