import { collapse } from "../../lib/breaks/windows";

const wordsOf = (text: string) => text.match(/\p{L}{4,}/gu) ?? [];

/**
 * A topic and a summary for a section, made by rule from what the model can see of it: its title with its
 * most repeated words, and the sentence that shares most words with the rest.
 */
export function labelSection(title: string, sentences: string[]): { topic: string; summary: string } {
  const counts = new Map<string, number>();
  for (const word of sentences.flatMap(wordsOf)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const weight = (word: string) => (counts.get(word) ?? 0) * Math.min(word.length - 3, 5);

  const keywords = [...counts.keys()]
    .filter((word) => word.length > 5 && !title.toLowerCase().includes(word.toLowerCase()))
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, 3);

  const centrality = (sentence: string) =>
    wordsOf(sentence).reduce((sum, word) => sum + weight(word), 0) / (sentence.length + 80);
  const central = sentences.reduce((best, other) => (centrality(other) > centrality(best) ? other : best));

  return {
    topic: [collapse(title) || "Introduction", keywords.join(", ")].filter(Boolean).join(": "),
    summary: central.split(" ").slice(0, 30).join(" "),
  };
}
