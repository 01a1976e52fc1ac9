import type { Segment } from "../segment";
import { printable, printableJson, printableLine } from "./printable";

export function asJsonLine(file: string, segment: Segment): string {
  return `${printableJson({ file, ...segment })}\n`;
}

export function asReadable(file: string, segment: Segment): string {
  const { index, start, end, tokens, strength, headings, topic, summary, context } = segment;
  const facts = [
    `${file} #${index}`,
    `${start}-${end}`,
    tokens !== undefined && `${tokens} tokens`,
    `strength ${strength.toFixed(2)}`,
    headings.join(" > "),
  ];
  const notes = Object.entries({ topic, summary, context }).flatMap(([name, note]) =>
    note ? [`── ${name}: ${printableLine(note)}`] : [],
  );
  const title = `── ${printableLine(facts.filter(Boolean).join(" · "))}`;
  return [title, ...notes, printable(segment.text).trimEnd(), "", ""].join("\n");
}
