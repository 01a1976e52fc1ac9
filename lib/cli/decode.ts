import { getEncoding } from "encoding-sniffer/sniffer";
import { filetypename } from "magic-bytes.js";

/** Enough for a byte order mark, and too few for the sniffer to go looking for HTML. */
const MARK_BYTES = 3;
/** Exports and logs leave a few zero bytes in what is otherwise text. */
const STRAY_ZEROS = 8;

/** Signatures that no text starts with. Shorter ones, such as a bitmap's "BM", also start sentences. */
const BINARY_KINDS: Record<string, string | undefined> = {
  pdf: "a PDF",
  rtf: "an RTF document",
  doc: "a Word or other Office document",
  docx: "a Word document or other ZIP archive",
  gz: "a gzip archive",
  png: "a PNG image",
  jpg: "a JPEG image",
};

/** Streams bytes as text. A byte order mark overrides `encoding`, and is not part of the text. */
export async function* decode(bytes: AsyncIterable<Uint8Array>, encoding?: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for await (const chunk of withWholeStart(bytes)) {
      const isStart = !decoder;
      if (isStart) refuseKnownBinary(chunk);
      decoder ??= new TextDecoder(
        getEncoding(chunk, { maxBytes: MARK_BYTES, userEncoding: encoding, defaultEncoding: "utf-8" }),
        { fatal: true },
      );
      if (isStart && !encoding && decoder.encoding === "utf-8") refuseZeroBytes(chunk);
      yield decoder.decode(chunk, { stream: true });
    }
    if (decoder) yield decoder.decode();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw cause;
    const remedy = "Name its encoding with --encoding, such as windows-1252 or shift_jis.";
    throw new Error(`has bytes that are not valid ${decoder!.encoding.toUpperCase()}. ${remedy}`, { cause });
  }
}

function refuseKnownBinary(start: Uint8Array): void {
  const kind = filetypename(start)
    .map((name) => BINARY_KINDS[name])
    .find(Boolean);
  if (kind) throw new Error(`is ${kind}, not text. Convert it to text or Markdown first.`);
}

function refuseZeroBytes(start: Uint8Array): void {
  const zeros = start.reduce((count, byte) => count + Number(byte === 0), 0);
  if (zeros <= Math.min(STRAY_ZEROS, start.length / 10)) return;
  throw new Error(
    "is a binary file: it has zero bytes. If it is text, name its encoding with --encoding, such as utf-16le.",
  );
}

/** A pipe may deliver a mark or a signature a byte at a time. */
async function* withWholeStart(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const signatureBytes = 8;
  let start: Uint8Array | undefined = new Uint8Array();
  for await (const chunk of bytes) {
    if (!start) yield chunk;
    else if ((start = Buffer.concat([start, chunk])).length >= signatureBytes) {
      yield start;
      start = undefined;
    }
  }
  if (start) yield start;
}
