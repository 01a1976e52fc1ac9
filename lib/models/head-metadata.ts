export const REPLY_FORMATS = ["simple", "topic", "summary"] as const;
export type ReplyFormat = (typeof REPLY_FORMATS)[number];

/** What a head model's GGUF says about itself, as JSON under the key `seamline.config`. */
export interface HeadConfig {
  version: 1;
  kind: "heads";
  format: ReplyFormat;
  /** The whole prompt, with `{text}` where the document goes. */
  prompt: string;
  /** The mean size of the stretch that one prompt decides. */
  windowChars: number;
  /** Added to the end token's logit in guided decoding: higher gives fewer cuts. */
  endBias: number;
  /** How much guided decoding heeds `scan`'s odds for each candidate. At 0, `scan` is not run. */
  priorWeight: number;
}

const TASKS: Record<ReplyFormat, string> = {
  simple: "Give the first words of each section.",
  topic: "List the topics, then give the first words of each topic's section.",
  summary: "Give a summary and the first words of each section.",
};

export function defaultPrompt(format: ReplyFormat): string {
  return `Split the text where its subject changes.\n### Instruction:\n${TASKS[format]}\n### Input:\n{text}\n### Response:\n`;
}
