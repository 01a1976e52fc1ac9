const words = (list: string) => new Set(list.split(" "));

// Frequent words that are rare on the other side.
const ENGLISH = words(
  "the and of to that with for was were this from are which you not have has its it be by or",
);
const OTHER = words(
  "der die das und ist nicht mit von den ein eine zu el la los las del que y en un una por con para es se " +
    "le les des du et est une dans pour qui il di che della non per da do os em um uma het een van op och att " +
    "som det er og av na je ja bir ve yang dan dengan ng mga ang wa ya kwa",
);

/**
 * Whether a stretch of text is English. Code, tables and lists of names are neither,
 * so without clear evidence the answer is that of the text before, if there was any.
 */
export function isEnglish(text: string, before?: boolean): boolean {
  let english = 0;
  let other = 0;
  for (const word of text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? []) {
    if (ENGLISH.has(word)) english++;
    else if (OTHER.has(word)) other++;
    // A run of an unspaced script is many words.
    else if (/[^a-z]/.test(word)) other += word.length / 8;
  }
  if (english > 2 * other + 3) return true;
  if (other > 2 * english + 6) return false;
  return before ?? english > other;
}
