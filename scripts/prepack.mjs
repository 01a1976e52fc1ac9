// Builds what a tarball holds: dist, and this platform's binary with every CPU variant in prebuilds.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import prebuildify from "prebuildify";
import { npm, root } from "./run.mjs";

const remove = (folder) => rmSync(join(root, folder), { recursive: true, force: true });

// node-gyp downloads Node's headers unless it is shown some, though this build uses none of them.
const nodeFolder = join(process.execPath, "..", "..");
if (existsSync(join(nodeFolder, "include", "node", "common.gypi"))) {
  process.env.npm_config_nodedir ??= nodeFolder;
}

remove("prebuilds");
await promisify(prebuildify)({
  cwd: root,
  napi: true,
  strip: true,
  // So that Alpine is told that it has no binary, and is not handed one for glibc.
  tagLibc: process.platform === "linux",
  targets: [process.versions.node],
});

// prebuildify copies no folders.
const gpu = join(root, "build", "Release", "gpu");
if (existsSync(gpu)) {
  cpSync(gpu, join(root, "prebuilds", `${process.platform}-${process.arch}`, "gpu"), { recursive: true });
}

// An install from git needs build/Release, so "files" lists it; a tarball must not hold a second copy.
remove("build");
remove("dist");
npm("run", "build:lib");
