import { InvalidArgumentError, Option } from "commander";

// These only turn words into values. The library checks ranges and choices, and applies the defaults.

export function parseNumber(word: string): number {
  const value = Number(word);
  if (word.trim() === "" || Number.isNaN(value)) throw new InvalidArgumentError("Expected a number.");
  return value;
}

function parseEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError("Expected a name such as utf-8, utf-16le, windows-1252 or shift_jis.");
  }
}

export function encodingFlag(subject: string): Option {
  const description = `the encoding of ${subject} without a byte order mark (default: utf-8)`;
  return new Option("--encoding <name>", description).argParser(parseEncoding);
}

export function cacheDirFlag(): Option {
  return new Option(
    "--cache-dir <folder>",
    "where models are kept (default: $SEAMLINE_CACHE, or your cache folder)",
  );
}

export function offlineFlag(): Option {
  return new Option("--offline", "never use the network");
}
