import type { Document, Section } from "./document";
import type { Random } from "./random";

const STRAY_CHARACTERS = [..."*#@~^_•·|/\\0123456789"];

/** A document's sections as they might come: reordered, with blocks that aren't prose, and with stray marks. */
export function addNoise(document: Document, random: Random): Section[] {
  let { sections } = document;
  if (random.chance(0.12) && sections.length > 2) sections = sections.slice(1);
  if (random.chance(0.12)) sections = shuffleChapters(sections, random);
  if (random.chance(0.2)) sections = sections.map((section) => insertBlock(section, random));
  if (random.chance(0.1)) {
    const damage = random.pick([addStrays, dropPunctuation]);
    sections = sections.map((section) => ({
      ...section,
      blocks: section.blocks.map((b) => damage(b, random)),
    }));
  }
  return sections;
}

function shuffleChapters(sections: Section[], random: Random): Section[] {
  const chapters: Section[][] = [];
  for (const section of sections) {
    if (section.isChapter || chapters.length === 0) chapters.push([]);
    chapters[chapters.length - 1].push(section);
  }
  return random.shuffled(chapters).flat();
}

function addStrays(text: string, random: Random): string {
  const words = text.split(" ");
  const stray = () => (random.chance(0.5) ? random.pick(words) : random.pick(STRAY_CHARACTERS));
  return words.map((word) => (random.chance(0.02) ? `${word} ${stray()}` : word)).join(" ");
}

function dropPunctuation(text: string, random: Random): string {
  return text.replace(/[.,;:!?。、，]/g, (mark) => (random.chance(0.15) ? "" : mark));
}

/** The block goes after some prose, and is made of the section's own words, so it belongs to the section. */
function insertBlock(section: Section, random: Random): Section {
  const words = section.blocks.join(" ").match(/\p{L}{3,14}/gu);
  if (!words || !random.chance(0.3)) return section;
  const word = () => random.pick(words);
  const number = () => random.integer(1, 999);
  const lines = (line: (index: number) => string) =>
    Array.from({ length: random.integer(2, 5) }, (_, index) => line(index)).join("\n");
  const makers = [
    () => lines(() => `- ${word()} ${word()}`),
    () => lines((index) => `${index + 1}. ${word()} ${word()} ${word()}`),
    () => `| ${word()} | ${word()} |\n|---|---|\n${lines(() => `| ${word()} | ${number()} |`)}`,
    () => `\`\`\`\n${lines(() => `${word()} = ${word()}(${word()}, ${number()})`.toLowerCase())}\n\`\`\``,
    () =>
      `$$\n${word()[0]} = \\frac{${word()[0]}^${random.integer(2, 4)}}{${number()}} + \\text{${word()}}\n$$`,
  ];
  const blocks = section.blocks.toSpliced(random.integer(1, section.blocks.length), 0, random.pick(makers)());
  return { ...section, blocks };
}
