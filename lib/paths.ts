import { join } from "node:path";

const packageRoot = join(__dirname, "..");

/** The path of a file that ships with the package. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}
