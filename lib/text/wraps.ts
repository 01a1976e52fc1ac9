import { JOINING_WORDS } from "./abbreviations";
import { isUnspacedAt } from "./characters";
import { endsSentence, startsLowerCase } from "./sentences";

const SPEAKER_OR_LABEL =
  /^[*_[]{0,2}\p{Lu}[\p{L}\p{M}\p{N}.'-]*(?:\s[\p{Lu}\p{N}(][\p{L}\p{M}\p{N}.')-]*){0,3}[*_\]]{0,2}\s?:[*_]{0,2}\s/u;
const TIMESTAMP_BULLET_OR_TAG =
  /^(?:[[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?\s+(?![ap]\.?m)|[-*+•◦▪‣]\s|\||<\/?(?:div|p|li|tr|t[dh]|h\d|img|br)\b)/;
const AT_MOST_TWO_WORDS = /^\S+(?:\s\S+)?$/;

/** Nobody wraps text wider than this. */
const WIDEST_WRAP = 160;
/** Lines with no longer neighbour are judged as if the page were this wide. */
const NARROWEST_PAGE = 50;

/**
 * Whether the author meant the break between two lines, rather than running out of width.
 * `widest` is the length of the longest line nearby.
 */
export function isDeliberateBreak(before: string, after: string, widest: number): boolean {
  if (TIMESTAMP_BULLET_OR_TAG.test(after)) return true;
  const tail = before.slice(-8);
  const lastWord = /\s(\w+)$/.exec(tail)?.[1] ?? "";
  if (before.length > WIDEST_WRAP)
    return !startsLowerCase(after) || endsSentence(before) || after.length > WIDEST_WRAP;
  if (SPEAKER_OR_LABEL.test(after)) return !JOINING_WORDS.has(lastWord);
  if (/[,，、\u00ad(-]$/.test(tail) || JOINING_WORDS.has(lastWord)) return false;
  if (startsLowerCase(after)) return AT_MOST_TWO_WORDS.test(before) && AT_MOST_TWO_WORDS.test(after);

  const unspaced = isUnspacedAt(before, before.length - 1);
  const nextWord = unspaced ? 1 : after.search(/\s|$/);
  const page = Math.max(Math.min(widest, WIDEST_WRAP), unspaced ? NARROWEST_PAGE / 2 : NARROWEST_PAGE);
  return before.length + 1 + nextWord < 0.7 * page;
}
