import type { OnProgress, Progress } from "../progress";

const BAR_WIDTH = 20;
const CLEAR_LINE = "\r\x1b[K";
const LABELS = { download: "Downloading", convert: "Converting", segment: "Splitting" };

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

function describe({ phase, done, total }: Progress, percentStep: number): string {
  if (!total) return `${LABELS[phase]}...`;
  const percent = Math.floor((100 * Math.min(done, total)) / total / percentStep) * percentStep;
  const bar = "#".repeat((percent * BAR_WIDTH) / 100).padEnd(BAR_WIDTH, "-");
  return `${LABELS[phase]} [${bar}] ${percent}%${phase === "download" ? ` of ${megabytes(total)}` : ""}`;
}

/** Shows the task's progress on standard error: redrawn in place on a terminal, and a few plain lines in a log. */
export async function withProgressBar<T>(
  task: (onProgress: OnProgress) => Promise<T>,
  stream: { isTTY?: boolean; write(text: string): unknown } = process.stderr,
): Promise<T> {
  let shown = "";
  try {
    return await task((progress) => {
      const line = describe(progress, stream.isTTY ? 1 : 25);
      if (line !== shown) stream.write(stream.isTTY ? CLEAR_LINE + line : `${line}\n`);
      shown = line;
    });
  } finally {
    if (shown && stream.isTTY) stream.write(CLEAR_LINE);
  }
}
