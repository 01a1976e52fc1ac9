import {
  BEFORE_ORDINAL,
  LEADING_ABBREVIATIONS,
  OTHER_ABBREVIATIONS,
  SENTENCE_OPENERS,
} from "./abbreviations";
import { isGraphemeStart, isUnspacedAt } from "./characters";

/** Marks that end a sentence with or without a space after them. */
const FIRM_STOPS = "。！？｡．।॥؟۔։።፧။។།";
const STOPS = `.!?…‼⁇⁈⁉${FIRM_STOPS}`;
const CLOSERS = String.raw`"'”’»)\]}*_」』）】》〉`;
const CITATION = String.raw`\[[^\[\]\n]{1,24}\](?![(\[][^\d^])(?::\s?\d{1,4}(?:[–-]\d{1,4})?)?`;
const TRAILER = String.raw`(?:[${CLOSERS}]|[“«](?=\s)|\s»(?=\s)|${CITATION}|\s\[\d{1,3}\](?=\s)|[¹²³⁰⁴-⁹])`;
const FOOTNOTE_NUMBER = String.raw`(?<=[a-z]{3}\.)\d{1,3}(?:[,–-]\d{1,3}){0,4}(?=\s+[A-Z])`;

const SENTENCE_END = new RegExp(`([${STOPS}]+)(${FOOTNOTE_NUMBER}|${TRAILER}{0,12})(\\s*)`, "g");
const ENDS_WITH_STOP = new RegExp(`[${STOPS}]${TRAILER}{0,12}$`);
const LAST_TWO_WORDS = /(?<=(?:(\p{L}{1,8})\s{1,8})?([\p{L}\p{M}\p{N}.]{0,20}))/uy;
const ITEM_NUMBER = /^[\s>#*([-]*(?:[\d.]*|[a-z]|[ivx]+|[IVX]+)$/;
const EMPTY_QUOTE_LINE = /^>[> ]*[\r\n]/;
const INITIALS = /^(?:\p{L}{1,2}\.)*[\p{Lu}\p{Ll}]\p{M}?$/u;
const NEXT_WORD = /^[^\p{L}\p{N}\s]{0,4}([\p{L}\p{M}\p{N}]*)(\.?)/u;
/** By far the commonest case: a word too long for an abbreviation, a full stop, and a capitalised word. */
const PLAIN_END = /(?<=[a-z]{7})\.\s+[A-Z]/y;
const WORD_REACH = 20;

export function endsSentence(line: string): boolean {
  const tail = line.trimEnd().slice(-60);
  return ENDS_WITH_STOP.test(tail) && !LEADING_ABBREVIATIONS.has(tail.slice(tail.lastIndexOf(" ") + 1, -1));
}

export function startsLowerCase(text: string): boolean {
  return /^\p{Ll}/u.test(text);
}

/** Where the second sentence of `text` starts, or -1. When in doubt it says yes: a model can't cut anywhere else. */
export function findSentenceStart(text: string): number {
  SENTENCE_END.lastIndex = 0;
  for (let end; (end = SENTENCE_END.exec(text));) {
    const start = SENTENCE_END.lastIndex;
    if (start < text.length && isSentenceEnd(text, end) && isGraphemeStart(text, start)) return start;
  }
  return -1;
}

function isSentenceEnd(text: string, end: RegExpExecArray): boolean {
  PLAIN_END.lastIndex = end.index;
  if (PLAIN_END.test(text)) return true;

  const [whole, stops, trailer, space] = end;
  const start = end.index + whole.length;
  const after = text.slice(start, start + WORD_REACH);
  if (/^[,;:.!?)\]、，]/.test(after) && !/^(?:\.[\p{L}.]|!\[|:\w)/u.test(after)) return false;
  if (EMPTY_QUOTE_LINE.test(after)) return false;
  if (end.index < 12 && ITEM_NUMBER.test(text.slice(0, end.index))) return false;

  if (FIRM_STOPS.includes(stops.charAt(stops.length - 1))) {
    if (stops === "．" && /^[\d０-９]/.test(after)) return false;
    return !(trailer && /^(?:と|って)/.test(after));
  }
  if (!space) return stops !== "." && !stops.includes("…") && isUnspacedAt(text, start);

  const [, next, nextStop] = NEXT_WORD.exec(after)!;
  const goesOnInLowerCase = startsLowerCase(next) && next === next.toLowerCase();
  if (stops !== "." || trailer) return !goesOnInLowerCase || /\]$/.test(trailer) || startsLowerCase(text);

  LAST_TWO_WORDS.lastIndex = end.index;
  const [, previous = "", word] = LAST_TWO_WORDS.exec(text)!;
  const opensSentence = SENTENCE_OPENERS.has(next) || (next === "A" && !nextStop);
  if (LEADING_ABBREVIATIONS.has(word)) return opensSentence && /^\p{Lu}\p{Ll}+$/u.test(word);
  if (INITIALS.test(word)) {
    return opensSentence || (startsLowerCase(word) && /^\p{Lu}\p{Ll}/u.test(next));
  }
  if (OTHER_ABBREVIATIONS.has(word.toLowerCase())) return /^\p{Lu}\p{Ll}/u.test(next) || opensSentence;
  if (/^\d{1,2}$/.test(word) && BEFORE_ORDINAL.has(previous.toLowerCase())) return opensSentence;
  return !goesOnInLowerCase || word.length > 3 || startsLowerCase(text);
}
