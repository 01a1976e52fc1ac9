const SPACE = /\s/;
const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u0f00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff00-\uff9f]/;
const GRAPHEME_LOOK_BACK = 64;

let graphemes: Intl.Segmenter | undefined;

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

export function isSpaceAt(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  return code < 0xa0 ? code === 32 || (code >= 9 && code <= 13) : SPACE.test(text.charAt(index));
}

/** Whether the character belongs to a script that puts no spaces between words. */
export function isUnspacedAt(text: string, index: number): boolean {
  return text.charCodeAt(index) >= 0xe00 && UNSPACED_SCRIPT.test(text.charAt(index));
}

export function isWordStart(text: string, index: number): boolean {
  return isSpaceAt(text, index - 1) && !isSpaceAt(text, index) && isGraphemeStart(text, index);
}

/** False only inside a surrogate pair or a CRLF. */
export function isCharacterStart(text: string, index: number): boolean {
  const before = text.charCodeAt(index - 1);
  const code = text.charCodeAt(index);
  if (before === 13) return code !== 10;
  return (before & 0xfc00) !== 0xd800 || (code & 0xfc00) !== 0xdc00;
}

/** `text` must itself begin at the start of a grapheme. */
export function isGraphemeStart(text: string, index: number): boolean {
  if (index <= 0 || index >= text.length) return true;
  if (!isCharacterStart(text, index)) return false;
  if (standsAlone(text.charCodeAt(index - 1)) && standsAlone(text.charCodeAt(index))) return true;

  if (isAccentAt(text, index) && isAccentAt(text, index - 1)) return false;
  if (isFlagHalfAt(text, index) && isFlagHalfAt(text, index - 2)) {
    let runStart = index;
    while (isFlagHalfAt(text, runStart - 2)) runStart -= 2;
    return (index - runStart) % 4 === 0;
  }

  // Intl.Segmenter is slow on long strings, so it sees only the neighbourhood.
  let from = index - 1;
  while (from > 0 && index - from < GRAPHEME_LOOK_BACK && !standsAlone(text.charCodeAt(from))) from--;
  graphemes ??= new Intl.Segmenter("en", { granularity: "grapheme" });
  return graphemes.segment(text.slice(from, index + 2)).containing(index - from)?.index === index - from;
}

/** Common characters that never join one another: Latin, Greek, Cyrillic, punctuation, kana and Han. */
function standsAlone(code: number): boolean {
  return (
    code < 0x300 ||
    (code >= 0x370 && code < 0x483) ||
    (code >= 0x2010 && code < 0x2028) ||
    (code >= 0x3000 && code < 0x302a) ||
    (code >= 0x3041 && code < 0x3099) ||
    (code >= 0x309b && code < 0xa000) ||
    (code >= 0xff01 && code < 0xff9e)
  );
}

function isAccentAt(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  return code >= 0x300 && code < 0x370;
}

function isFlagHalfAt(text: string, index: number): boolean {
  const code = text.codePointAt(index) ?? 0;
  return code >= 0x1f1e6 && code <= 0x1f1ff;
}
