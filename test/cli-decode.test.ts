import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { decode } from "../lib/cli/decode";

const TEXT = "# Öl\r\n\r\n朝は雨でした 🦩 \ufffd";
const utf16 = (content: string) => Buffer.from(content, "utf16le");
const latin1 = (content: string) => Buffer.from(content, "latin1");

function decodeByteByByte(bytes: Buffer, encoding?: string): Promise<string> {
  return text(decode(Readable.from([...bytes].map((byte) => Buffer.of(byte))), encoding));
}

test.each([
  ["UTF-8", Buffer.from(TEXT), undefined],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`), undefined],
  ["Notepad's UTF-16", utf16(`\ufeff${TEXT}`), undefined],
  ["big-endian UTF-16", utf16(`\ufeff${TEXT}`).swap16(), undefined],
  ["UTF-16 by name", utf16(TEXT), "utf-16le"],
  ["a marked file, whatever the name", utf16(`\ufeff${TEXT}`), "windows-1252"],
])("reads %s", async (_, bytes, encoding) => {
  expect(await decodeByteByByte(bytes, encoding)).toBe(TEXT);
});

test.each([
  "",
  "a",
  "BMW sales rose.",
  "MZ is a code.",
  "One stray\0 zero.",
  '<meta charset="koi8-r">é',
  '{"a":"é"}',
])("takes %j for UTF-8 text", async (content) => {
  expect(await text(decode(Readable.from([Buffer.from(content)])))).toBe(content);
});

test("passes zero bytes once the encoding is named", async () => {
  expect(await decodeByteByByte(Buffer.from("a\0b"), "utf-8")).toBe("a\0b");
});

test.each([
  ["Latin-1", latin1("A long way in, a café."), /not valid UTF-8.*--encoding/],
  ["a last character cut short", Buffer.from("Tea 🦩").subarray(0, -1), /not valid UTF-8/],
  ["UTF-16 without a mark", utf16("Tea time"), /zero bytes.*--encoding/],
  ["a PDF", latin1("%PDF-1.4\n1 0 obj"), /is a PDF/],
  ["a .docx", latin1("PK\x03\x04\x14\0\x06\0"), /is a Word document/],
  ["a .doc", Buffer.from("d0cf11e0a1b11ae1", "hex"), /is a Word/],
  ["RTF", latin1("{\\rtf1\\ansi Tea}"), /is an RTF/],
  ["gzip", gzipSync("Tea"), /is a gzip/],
  ["a program", latin1("\x7fELF\x02\x01\x01\0"), /is a binary file/],
])("refuses %s, with the cause", async (_, bytes, message) => {
  await expect(decodeByteByByte(bytes)).rejects.toThrow(message);
});
