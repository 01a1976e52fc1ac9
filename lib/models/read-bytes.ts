import { closeSync, openSync, readSync, statSync } from "node:fs";
import { invalidFile, unreadableFile } from "./file-errors";

export function fileSize(path: string): number {
  try {
    return statSync(path).size;
  } catch (cause) {
    throw unreadableFile(path, cause);
  }
}

/** Exactly `length` bytes of a model file. No handle stays open. */
export function readBytes(path: string, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  let filled = 0;
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    for (let got = 1; got > 0 && filled < length; filled += got) {
      got = readSync(file, bytes, filled, length - filled, position + filled);
    }
  } catch (cause) {
    throw unreadableFile(path, cause);
  } finally {
    if (file !== undefined) closeSync(file);
  }
  if (filled < length) throw invalidFile(path, "is cut short");
  return bytes;
}
