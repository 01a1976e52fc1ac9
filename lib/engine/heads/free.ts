import type { Head } from "../protocol";
import { ReplyParser, type ParsedHead } from "./reply";
import type { Decoding, Writer } from "./writer";

/** A text may repeat a head, but a reply that writes the same words this often is in a loop. */
const LOOP_REPEATS = 4;
/** No line of a sound reply is this long. */
const LONGEST_LINE_CHARS = 600;

/** Lets the model write what it likes, and reports each head once its line is complete. */
export function* decodeFreely(writer: Writer, emit: (head: Head) => void): Decoding {
  const parser = new ReplyParser();
  const report = (heads: ParsedHead[]) => heads.forEach((head) => emit({ ...head, probability: 0.5 }));
  const linesSeen = new Map<string, number>();
  let line = "";

  while (writer.written < writer.limit && line.length < LONGEST_LINE_CHARS) {
    const { token, text } = yield* writer.likeliest();
    if (token === writer.model.endToken) return report(parser.end());
    writer.append([token]);
    report(parser.push(text));

    line += text;
    if (!text.includes("\n")) continue;
    const words = line.replace(/^\s*[A-Z]+ \d+:/, "");
    linesSeen.set(words, (linesSeen.get(words) ?? 0) + 1);
    if (linesSeen.get(words) === LOOP_REPEATS) return;
    line = "";
  }
}
