import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

// eslint-disable-next-line @typescript-eslint/no-require-imports -- a bundler inlines it, so a bundle knows its version
export const { version } = require("../package.json") as { version: string };

export interface InstalledPackage {
  folder: string;
  version: string;
}

// An ES module bundle has no __dirname.
const entryScript = resolve(process.argv[1] ?? process.execPath);
const thisFile = typeof __dirname === "string" ? join(__dirname, "paths.js") : entryScript;

// Native code can't open files inside Electron's archive, so packagers keep them in a folder beside it.
const packageRoot = findRoot().replace(/\.asar(?=[\\/])/, ".asar.unpacked");

/** The path of a file that ships with the package. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}

/** Finds a package as `require` would, whatever it exports. */
export function findDependency(
  name: string,
  from = packagePath("package.json"),
): InstalledPackage | undefined {
  const folders = createRequire(from).resolve.paths(name) ?? [];
  return folders.map((folder) => readPackage(join(folder, name), name)).find(Boolean);
}

/** A bundle leaves the engine and the models behind, in the installed package. */
function findRoot(): string {
  const unbundled = join(thisFile, "..", "..");
  if (readPackage(unbundled, "seamline")) return unbundled;
  const installed = [thisFile, entryScript].map((from) => findDependency("seamline", from));
  // Without it, `align` and "rules" still work, and starting the engine explains.
  return installed.find((found) => found?.version === version)?.folder ?? unbundled;
}

function readPackage(folder: string, name: string): InstalledPackage | undefined {
  try {
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Record<string, string>;
    return manifest.name === name ? { folder, version: manifest.version } : undefined;
  } catch {
    return undefined;
  }
}
