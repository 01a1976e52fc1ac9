import fc from "fast-check";
import { decodeFreely } from "../lib/engine/heads/free";
import { decodeGuided } from "../lib/engine/heads/guided";
import { headAt, ReplyParser, replyPieces } from "../lib/engine/heads/reply";
import { Writer, type Decoding } from "../lib/engine/heads/writer";
import type { Head } from "../lib/engine/protocol";
import { REPLY_FORMATS, type HeadConfig, type ReplyFormat } from "../lib/models/head-metadata";
import { seeded } from "./support/documents";

const END = 256;
/** A token for each byte, so that a script can play the model. Real weights play it in heads.test.ts. */
const bytes = {
  endToken: END,
  tokenize: (text: string) => Int32Array.from(Buffer.from(text)),
  piece: (token: number) => Uint8Array.from(token === END ? [] : [token]),
};

/** Runs a decoding against a model that wants to write `reply`, and then `after` for ever. */
function play(start: (writer: Writer, emit: (head: Head) => void) => Decoding, reply: string, after = END) {
  const script = Buffer.from(reply);
  const writer = new Writer(bytes, [0], 2000);
  const heads: Head[] = [];
  const decoding = start(writer, (head) => heads.push(head));
  let steps = 0;
  const logits = () => new Float32Array(END + 1).with(script[writer.written] ?? after, 10);
  while (!decoding.next(logits()).done) steps++;
  return { heads, steps, written: writer.written };
}

const UNITS = [
  "The tide comes in twice a day, and fills the harbour.",
  "The tide goes out again some six hours after that.",
  "Bäckerei 🥨 opens at five, when the first loaves are out.",
  "The tax is due in April, and may be paid in two parts.",
];
const ALL = [0, 1, 2, 3];

function headsFor(format: ReplyFormat, units: number[]) {
  return units.map((unit) => ({
    text: headAt(UNITS, unit),
    topic: format === "topic" ? `Thema ${unit} für Bären` : undefined,
    summary: format === "summary" ? `Unit ${unit}: in brief.` : undefined,
  }));
}

const guided =
  (format: ReplyFormat, choices: number[], endBias = 0, prior?: number[]) =>
  (writer: Writer, emit: (head: Head) => void) =>
    decodeGuided(
      writer,
      { format, endBias, priorWeight: 1 } as HeadConfig,
      { units: UNITS, choices, prior },
      emit,
    );

describe.each(REPLY_FORMATS)("the %s format", (format) => {
  const expected = headsFor(format, [0, 2, 3]);
  const reply = replyPieces(format, expected).join("");

  test("parses alike wherever the reply is split", () => {
    fc.assert(
      fc.property(fc.nat(reply.length), (at) => {
        const parser = new ReplyParser();
        expect([
          ...parser.push(reply.slice(0, at)),
          ...parser.push(reply.slice(at)),
          ...parser.end(),
        ]).toEqual(expected);
      }),
      seeded(60),
    );
  });

  test("free and guided decoding give the same heads, and guided asks the model less", () => {
    const free = play(decodeFreely, reply);
    const led = play(guided(format, ALL), reply);
    expect(free.heads).toMatchObject(expected.map((head) => JSON.parse(JSON.stringify(head))));
    expect(led.heads.map(({ text, topic, summary }) => ({ text, topic, summary }))).toEqual(expected);
    expect(led.heads.map(({ unit }) => unit)).toEqual([0, 2, 3]);
    expect(led.written).toBe(Buffer.byteLength(reply));
    expect(led.steps).toBeLessThan(free.steps / 2);
  });

  test("whatever the model writes, guided heads are rising candidates", () => {
    fc.assert(
      fc.property(
        fc.string({ maxLength: 300 }),
        fc.subarray([1, 2, 3]),
        fc.nat(END),
        (nonsense, choices, after) => {
          const units = play(guided(format, choices), nonsense, after).heads.map(({ unit }) => unit);
          expect(units).toEqual([0, ...choices.filter((unit) => units.includes(unit))]);
        },
      ),
      seeded(60),
    );
  });
});

test("an end bias makes guided decoding stop sooner", () => {
  const reply = replyPieces("simple", headsFor("simple", ALL)).join("");
  expect(play(guided("simple", ALL, 20), reply).heads).toHaveLength(1);
});

test("a strong prior adds, moves and removes cuts, and a weak one leaves them to the model", () => {
  const unitsWith = (wanted: number[], prior: number[]) =>
    play(
      guided("simple", ALL, 0, prior),
      replyPieces("simple", headsFor("simple", wanted)).join(""),
    ).heads.map(({ unit }) => unit);
  expect(unitsWith([0], [0, -20, 20, -20])).toEqual([0, 2]);
  expect(unitsWith([0, 3], [0, -20, 20, -20])).toEqual([0, 2]);
  expect(unitsWith([0, 3], [0, -20, -20, -20])).toEqual([0]);
  expect(unitsWith([0, 3], [0, -1, 1, -1])).toEqual([0, 3]);
});

test.each([
  ["repeats a head", "CHUNK 1: Again\n".repeat(100), END, 4],
  ["never ends its line", "CHUNK 0: Start\nCHUNK 1: ", 97, 1],
  ["writes only blank lines", "", 10, 0],
  ["stops in its last line", "CHUNK 0: Start\nCHUNK 1: The ta", END, 2],
])("free decoding ends when the model %s", (_, reply, after, count) => {
  const { heads, written } = play(decodeFreely, reply, after);
  expect(heads).toHaveLength(count);
  expect(written).toBeLessThan(700);
});

test("the parser makes only non-empty, one-line heads of any text", () => {
  const fragment = fc.oneof(
    fc.string(),
    fc.constantFrom("\n", "CHUNK 1:", "HEAD:", "TOPIC 1:", "SUMMARY:", "\r\n"),
  );
  fc.assert(
    fc.property(fc.array(fragment), (fragments) => {
      const parser = new ReplyParser();
      for (const { text } of [...fragments.flatMap((f) => parser.push(f)), ...parser.end()]) {
        expect(text).toMatch(/^\S([^\n]*\S)?$/);
      }
    }),
    seeded(300),
  );
});

test("a head is at most 50 characters, ends at a word, and runs on into the next unit", () => {
  expect(headAt(UNITS, 0)).toBe("The tide comes in twice a day, and fills the");
  expect(headAt(["Menu", "Home"], 0)).toBe("Menu Home");
  expect(headAt(["🦩".repeat(80)], 0)).toBe("🦩".repeat(50));
});
