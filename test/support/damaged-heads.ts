/** Gives a whole number below its argument. */
export type Pick = (below: number) => number;

export function seededPick(seed: number): Pick {
  let state = seed >>> 0;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** The head that a faithful model would write for the segment at `start`. */
export function headAt(text: string, start: number): string {
  const collapsed = text.slice(start, start + 400).replace(/\s+/g, " ");
  return [...collapsed].slice(0, 50).join("").trim();
}

/** Two ideographs stand for a word, where there are no spaces to go by. */
const wordsOf = (head: string) => head.match(/\p{sc=Han}{1,2}\s*|[^\s\p{sc=Han}]+\s*/gu) ?? [];
const withoutMarkup = (head: string) => head.replace(/^#+ /, "");

function dropWord(head: string, choose: (count: number) => number): string {
  const words = wordsOf(withoutMarkup(head));
  if (words.length > 1) words.splice(choose(words.length), 1);
  return words.join("");
}

function typo(head: string, pick: Pick): string {
  const characters = [...head];
  const at = pick(characters.length - 1);
  const [here, next] = characters.slice(at);
  const other = characters[pick(characters.length)];
  characters.splice(at, 2, [next, other + next, here + other + next, next + here][pick(4)]);
  return characters.join("");
}

const SINGLE_DAMAGE = {
  none: (head) => head,
  case: (head, pick) => (pick(2) ? head.toLowerCase() : head.toUpperCase()),
  spacing: (head, pick) => head.replace(/ /g, () => ["", " ", "  ", "\n"][pick(4)]),
  punctuation: (head, pick) => head.replace(/\p{P}/gu, () => ["", "", ",", "-"][pick(4)]),
  "Unicode form": (head, pick) => head.normalize(pick(2) ? "NFD" : "NFKC"),
  "two typos": (head, pick) => typo(typo(head, pick), pick),
  "a dropped word": (head, pick) => dropWord(head, (count) => 1 + pick(count - 1)),
  "the first word dropped": (head) => dropWord(head, () => 0),
  "quotes and ellipses": (head, pick) => [`"${head}"`, `“${head}…”`, `...${head}...`][pick(3)],
} satisfies Record<string, (head: string, pick: Pick) => string>;

/** The ways in which models miscopy a head. */
export const DAMAGE: Record<string, (head: string, pick: Pick) => string> = {
  ...SINGLE_DAMAGE,
  "three kinds at once": (head, pick) => {
    const kinds = Object.values(SINGLE_DAMAGE).slice(1);
    for (let i = 0; i < 3; i++) head = kinds.splice(pick(kinds.length), 1)[0](head, pick);
    return head;
  },
};
