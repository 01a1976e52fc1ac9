import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { packagePath, version } from "../../../lib/paths";
import { Project, scratchPath } from "./project";

export const PLATFORM = `${process.platform}-${process.arch}`;

/** The working tree without what a build makes. Packing empties build/, so it never runs in the checkout itself. */
export function copyOfCheckout(): Project {
  const copy = new Project();
  const listed = new Project(packagePath()).run("git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  for (const file of [...listed.split("\0"), "models"]) {
    if (file && existsSync(packagePath(file)))
      cpSync(packagePath(file), copy.path(file), { recursive: true });
  }
  return copy;
}

/** The tarball that SEAMLINE_TARBALL names, or else what `npm pack` makes, once for each run. */
export function tarball(): string {
  if (process.env.SEAMLINE_TARBALL) return resolve(process.env.SEAMLINE_TARBALL);
  const packed = scratchPath("packed", `seamline-${version}.tgz`);
  if (!existsSync(packed)) {
    const copy = copyOfCheckout();
    symlinkSync(packagePath("node_modules"), copy.path("node_modules"), "junction");
    mkdirSync(scratchPath("packed"), { recursive: true });
    copy.npm("pack", "--pack-destination", scratchPath("packed"));
  }
  return packed;
}
