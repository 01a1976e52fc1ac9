import { getSystemErrorMap } from "node:util";
import type { Command } from "commander";
import { messageOf } from "../errors";
import { OutputError, printError } from "./output";

export const EXIT_CODE = { failure: 1, usage: 2 } as const;
/** How long a command has to clear up after Ctrl-C. */
const GRACE_MS = 2000;

export interface Run {
  /** Aborted by Ctrl-C. */
  signal: AbortSignal;
  /** Reports a failure that the command outlives, and sets the exit code. */
  fail: (error: unknown, subject: string) => void;
}

/** Runs a command's work, and turns however it ends into at most one line and an exit status. */
export async function run(command: Command, work: (run: Run) => Promise<void>): Promise<void> {
  const interrupt = new AbortController();
  // Dying of the signal itself tells a calling shell script to stop too.
  const die = () => process.kill(process.pid, "SIGINT");
  process.once("SIGINT", () => {
    interrupt.abort();
    setTimeout(die, GRACE_MS);
  });

  const fail = (error: unknown, subject: string) => {
    printError(`${subject}: ${systemReason(error) ?? inFlagTerms(messageOf(error), command)}`);
    process.exitCode = EXIT_CODE.failure;
  };
  try {
    await work({ signal: interrupt.signal, fail });
  } catch (error) {
    if (!interrupt.signal.aborted && !(error instanceof OutputError && error.closedByReader)) {
      printError(inFlagTerms(messageOf(error), command));
      const isUsage = error instanceof TypeError || error instanceof RangeError;
      process.exitCode = isUsage ? EXIT_CODE.usage : EXIT_CODE.failure;
    }
  }
  if (interrupt.signal.aborted) die();
}

/** A system error's own message repeats the path, between a code and a system call. */
function systemReason(error: unknown): string | undefined {
  const { errno } = error as NodeJS.ErrnoException;
  return errno ? getSystemErrorMap().get(errno)?.[1] : undefined;
}

/** An option's name in the library's messages: a word in camel case, or the NAME of "for NAME, received". */
const OPTION_NAME = /(?<=^|\s)[a-z]+[A-Z]\w*(?=[.,:]?(?:\s|$))|(?<=\bfor )[a-z]+(?=, received| \()/g;

function inFlagTerms(message: string, { options }: Command): string {
  return message.replace(
    OPTION_NAME,
    (name) => options.find((option) => option.attributeName() === name)?.long ?? name,
  );
}
