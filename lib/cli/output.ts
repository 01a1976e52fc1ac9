import { printableLine } from "./printable";

/** Standard output can't be written, so there is no use in going on. */
export class OutputError extends Error {
  /** The reader has had enough, as `head` does. That is no failure. */
  readonly closedByReader: boolean;

  constructor(cause: NodeJS.ErrnoException) {
    super(`Can't write the output: ${cause.message}`, { cause });
    this.closedByReader = cause.code === "EPIPE";
  }
}

// `print` reports a failed write. Without a listener, Node would also throw it.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});

/** Settles once the text is handed on, so a slow reader slows the writer. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => (error ? reject(new OutputError(error)) : resolve()));
  });
}

export function printError(message: string): void {
  process.stderr.write(`seamline: ${printableLine(message)}\n`);
}
