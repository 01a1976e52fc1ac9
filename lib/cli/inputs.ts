import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { extname, join } from "node:path";
import { addAbortSignal } from "node:stream";

export const STANDARD_INPUT = "-";
export const TEXT_EXTENSIONS = [".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".srt", ".vtt"];

export interface Input {
  file: string;
  /** Throws if the input can't be read, so that each failure is reported in its turn. */
  open(signal: AbortSignal): AsyncIterable<Uint8Array>;
}

/** The inputs that the command line names, in its order, with each folder's text files in order of name. */
export async function* findInputs(paths: readonly string[]): AsyncGenerator<Input> {
  for (const path of new Set(paths)) {
    if (path === STANDARD_INPUT)
      yield { file: path, open: (signal) => addAbortSignal(signal, process.stdin) };
    else if (await isFolder(path)) yield* folderInputs(path);
    else yield fileInput(path);
  }
}

async function isFolder(path: string): Promise<boolean> {
  // Opening the path as a file will say what is wrong with it.
  const stats = await stat(path).catch(() => undefined);
  return stats?.isDirectory() ?? false;
}

function fileInput(file: string): Input {
  return { file, open: (signal) => createReadStream(file, { signal }) };
}

function failedInput(file: string, error: unknown): Input {
  return {
    file,
    open() {
      throw error;
    },
  };
}

async function* folderInputs(folder: string): AsyncGenerator<Input> {
  let isEmpty = true;
  for await (const input of walk(folder)) {
    isEmpty = false;
    yield input;
  }
  if (isEmpty) {
    const message = `has no ${TEXT_EXTENSIONS.join(", ")} files. Name other files one by one.`;
    yield failedInput(folder, new Error(message));
  }
}

/** Links to folders are not followed, so a cycle can't trap it. */
async function* walk(folder: string): AsyncGenerator<Input> {
  let entries;
  try {
    entries = await readdir(folder, { withFileTypes: true });
  } catch (error) {
    yield failedInput(folder, error);
    return;
  }
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* walk(path);
    else if (TEXT_EXTENSIONS.includes(extname(entry.name).toLowerCase())) yield fileInput(path);
  }
}
