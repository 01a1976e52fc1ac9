import { unsupportedFeature } from "../file-errors";
import { type JsonObject, sectionOf } from "../json";
import { CHOOSE_ANOTHER_BASE } from "./network-config";

const QWEN2_PATTERN = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** llama.cpp's names for the ways to split text before merging, by their steps. */
const NAMES = new Map([
  ["words", "gpt-2"],
  ["digits, words", "smollm"],
  [`isolate ${QWEN2_PATTERN}, bytes`, "qwen2"],
]);

/** The name under which llama.cpp tokenizes as this `tokenizer.json` does. Refuses one that has none. */
export function preTokenizerName(path: string, json: JsonObject): string {
  const refuse = (feature: string) => unsupportedFeature(path, feature, CHOOSE_ANOTHER_BASE);
  const model = sectionOf(json.model);
  const extras = ["byte_fallback", "ignore_merges", "continuing_subword_prefix", "end_of_word_suffix"];
  if (model.type !== "BPE" || extras.some((key) => model[key]))
    throw refuse("a model other than byte-level BPE");
  if (stepsOf(json.normalizer, "normalizers").some(({ type }) => type !== "NFC"))
    throw refuse("a normalizer");
  const templates = stepsOf(json.post_processor, "processors").flatMap(({ single }) => single);
  if (templates.some((part) => sectionOf(part).SpecialToken))
    throw refuse("special tokens around every text");

  const name = NAMES.get(stepsOf(json.pre_tokenizer, "pretokenizers").map(describeStep).join(", "));
  if (!name) throw refuse("an unknown pre-tokenizer");
  return name;
}

function stepsOf(stage: unknown, listKey: string): JsonObject[] {
  return [sectionOf(stage)[listKey] ?? stage ?? []].flat().map(sectionOf);
}

function describeStep(step: JsonObject): string {
  if (step.type === "Digits" && step.individual_digits) return "digits";
  if (step.type === "ByteLevel" && !step.add_prefix_space)
    return step.use_regex === false ? "bytes" : "words";
  const { Regex: pattern } = sectionOf(step.pattern);
  const isolates = step.type === "Split" && step.behavior === "Isolated" && !step.invert;
  return isolates && typeof pattern === "string" ? `isolate ${pattern}` : "unknown";
}
