import type { HeadConfig } from "../../models/head-metadata";
import type { Head, HeadWindow } from "../protocol";
import { nextHeadPrior } from "./prior";
import { headAt, MARKUP } from "./reply";
import type { Decoding, Writer } from "./writer";

const LONGEST_LABEL_TOKENS = 80;

interface Candidate {
  unit: number;
  text: string;
  /** The head's line, with its end. */
  tokens: number[];
  /** The prior's chance that this is the next head. */
  chance?: number;
}

/** Writes the markup itself, and lets the model choose only among the candidates after the last head. */
export function* decodeGuided(
  writer: Writer,
  { format, endBias, priorWeight }: HeadConfig,
  { units, choices = [], prior }: HeadWindow,
  emit: (head: Head) => void,
): Decoding {
  const lineEnd = writer.tokenize(MARKUP.lineEnd);
  const candidateAt = (unit: number): Candidate => {
    const text = headAt(units, unit);
    return { unit, text, tokens: [...writer.tokenize(` ${text}`), ...lineEnd] };
  };
  const later = choices.filter((unit) => unit > 0).map(candidateAt);
  const topics = format === "topic" ? yield* writeTopics(writer, later.length + 1, endBias) : undefined;
  const markup = format === "summary" ? MARKUP.summary : MARKUP.chunk;

  // The first head is the start of the text.
  let candidates = [candidateAt(0)];
  for (let index = 0; candidates.length > 0 && index < (topics?.length ?? Infinity); index++) {
    const next =
      prior && index > 0 ? nextHeadPrior(candidates.map(({ unit }) => priorWeight * prior[unit])) : undefined;
    candidates.forEach((candidate, i) => (candidate.chance = next?.chances[i]));
    const bias = endBias + (next?.endLogOdds ?? 0);
    const goesOn =
      index === 0 || topics ? 1 : yield* chanceOf(writer, markup(index), writer.model.endToken, bias);
    if (goesOn < 0.5) return;

    writer.write(markup(index));
    const summary = format === "summary" ? yield* writeLine(writer) : undefined;
    if (format === "summary") writer.write(MARKUP.head);
    const { unit, text, probability } = yield* choose(writer, candidates);
    emit({ unit, text, probability: goesOn * probability, topic: topics?.[index], summary });
    candidates = later.filter((candidate) => candidate.unit > unit);
  }
}

function* writeTopics(writer: Writer, most: number, endBias: number): Decoding<(string | undefined)[]> {
  const [endOfList] = writer.tokenize(MARKUP.chunks);
  const topics = [];
  writer.write(MARKUP.topics);
  do {
    writer.write(MARKUP.topic(topics.length));
    topics.push(yield* writeLine(writer));
  } while (
    topics.length < most &&
    // The heads need the other half of the room.
    writer.written < writer.limit / 2 &&
    (yield* chanceOf(writer, MARKUP.topic(topics.length), endOfList, endBias)) >= 0.5
  );
  writer.write(MARKUP.chunks);
  return topics;
}

/** The chance that the model goes on with `markup`, if the only other choice is `end`. */
function* chanceOf(writer: Writer, markup: string, end: number, endBias: number): Decoding<number> {
  const logits = yield* writer.nextLogits();
  return 1 / (1 + Math.exp(logits[end] + endBias - logits[writer.tokenize(markup)[0]]));
}

/** Lets the model write the rest of a line. */
function* writeLine(writer: Writer): Decoding<string | undefined> {
  let line = "";
  for (let count = 0; count < LONGEST_LABEL_TOKENS && !line.includes("\n"); count++) {
    const { token, text } = yield* writer.likeliest();
    if (token === writer.model.endToken) break;
    writer.append([token]);
    line += text;
  }
  if (!line.includes("\n")) writer.write(MARKUP.lineEnd);
  return line.split("\n")[0].trim() || undefined;
}

/** Asks the model only where the candidates' tokens differ. Of identical heads, takes the prior's choice, or the first. */
function* choose(writer: Writer, candidates: Candidate[]): Decoding<Candidate & { probability: number }> {
  let probability = 1;
  for (let depth = 0; depth < candidates[0].tokens.length; depth++) {
    const allowed = [...new Set(candidates.map(({ tokens }) => tokens[depth]))];
    let [token] = allowed;
    if (allowed.length > 1) {
      const logits = yield* writer.nextLogits();
      const scores = allowed.map(
        (first) => logits[first] + logChance(candidates.filter((c) => c.tokens[depth] === first)),
      );
      const best = Math.max(...scores);
      token = allowed[Math.max(0, scores.indexOf(best))];
      probability /= scores.reduce((sum, score) => sum + Math.exp(score - best), 0);
      candidates = candidates.filter(({ tokens }) => tokens[depth] === token);
    }
    writer.append([token]);
  }
  const likeliest = candidates.reduce((best, other) =>
    logChance([other]) > logChance([best]) ? other : best,
  );
  return { ...likeliest, probability };
}

/** The best, not the sum: the model's own logit already counts how many candidates share a token. */
function logChance(candidates: Candidate[]): number {
  return Math.log(Math.max(...candidates.map(({ chance = 1 }) => chance)));
}
