/** Where a symbol stands in its word. Cuts may fall at any but `Inside`. */
export const Boundary = { Inside: 0, AfterPunctuation: 1, Word: 2 } as const;

/** Text reduced to what survives a careless copy: letters and digits, without case or accents. */
export interface Folded {
  symbols: Int32Array;
  /** For each symbol, the UTF-16 offset of the character that it came from. */
  offsets: Int32Array;
  boundaries: Uint8Array;
}

interface Character {
  kind: "spaced" | "unspaced" | "space" | "punctuation" | "silent";
  symbols: number[];
}

const IDEOGRAPHIC = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/u;
const UNSPACED_ALPHABET = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;
const SILENT = /^[\p{M}\p{Cf}'’]+$/u;

function describe(character: string): Character {
  // Through upper case, so that "ß" meets "SS" and "ς" meets "σ".
  const plain = character.normalize("NFKD").toLowerCase().toUpperCase();
  const letters = plain.match(/[\p{L}\p{N}]/gu);
  if (!letters) {
    const kind = /\s/.test(character) ? "space" : SILENT.test(plain) ? "silent" : "punctuation";
    return { kind, symbols: [] };
  }
  const symbols = letters.map((letter) => letter.codePointAt(0)!);
  // An ideograph says as much as two letters; counting it twice lets one set of limits serve every script.
  if (IDEOGRAPHIC.test(letters[0])) return { kind: "unspaced", symbols: symbols.flatMap((s) => [s, -s]) };
  return { kind: UNSPACED_ALPHABET.test(character) ? "unspaced" : "spaced", symbols };
}

const basicPlane = new Array<Character | undefined>(0x10000);

function characterOf(codePoint: number): Character {
  if (codePoint > 0xffff) return describe(String.fromCodePoint(codePoint));
  return (basicPlane[codePoint] ??= describe(String.fromCharCode(codePoint)));
}

function boundaryBetween(previous: Character["kind"], next: Character["kind"]): number {
  if (previous === "space" || previous === "unspaced" || next === "unspaced") return Boundary.Word;
  return previous === "punctuation" ? Boundary.AfterPunctuation : Boundary.Inside;
}

function forEachCharacter(text: string, visit: (character: Character, offset: number) => void): void {
  for (let offset = 0; offset < text.length;) {
    const codePoint = text.codePointAt(offset)!;
    visit(characterOf(codePoint), offset);
    offset += codePoint > 0xffff ? 2 : 1;
  }
}

export function fold(text: string): Folded {
  let length = 0;
  forEachCharacter(text, ({ symbols }) => (length += symbols.length));
  const symbols = new Int32Array(length);
  const offsets = new Int32Array(length);
  const boundaries = new Uint8Array(length);

  let at = 0;
  let previous: Character["kind"] = "space";
  forEachCharacter(text, (character, offset) => {
    const { kind } = character;
    if (kind === "silent" || (kind === "punctuation" && previous !== "spaced")) return;
    if (character.symbols.length > 0) boundaries[at] = boundaryBetween(previous, kind);
    for (const symbol of character.symbols) {
      symbols[at] = symbol;
      offsets[at++] = offset;
    }
    previous = kind;
  });
  return { symbols, offsets, boundaries };
}
