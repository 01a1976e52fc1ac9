// Turns each platform's `npm pack` tarball into the packages to publish: one for each platform's binary, and
// one without binaries that depends on them all. npm installs only the one whose "os" and "cpu" match.
// Usage: npm run assemble -- OUT_FOLDER TARBALL...   (all but the binaries comes from the first tarball)
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { npm, run } from "./run.mjs";

const [output, ...tarballs] = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? "", path));
if (tarballs.length === 0) throw new Error("Usage: npm run assemble -- OUT_FOLDER TARBALL...");

const work = mkdtempSync(join(tmpdir(), "seamline-assemble-"));
process.on("exit", () => rmSync(work, { recursive: true, force: true }));

function unpack(tarball) {
  const folder = mkdtempSync(join(work, "unpacked-"));
  run("tar", "-xzf", tarball, "-C", folder, "--strip-components=1");
  return { folder, manifest: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) };
}

function pack(folder, manifest) {
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  npm("pack", folder, "--pack-destination", output, "--loglevel", "warn");
}

/** Moves a tarball's binary into a package of its own, and returns that package's name. */
function packBinary({ folder, manifest: { name, version, license, repository } }) {
  const [platform] = readdirSync(join(folder, "prebuilds"));
  const [os, cpu] = platform.split("-");
  const binary = join(work, platform);
  mkdirSync(binary);
  renameSync(join(folder, "prebuilds"), join(binary, "prebuilds"));
  for (const file of ["LICENSE", "NOTICES.md"]) copyFileSync(join(folder, file), join(binary, file));
  const manifest = {
    name: `${name}-${platform}`,
    version,
    description: `Seamline's native addon for ${platform}. Install ${name}, which depends on it.`,
    license,
    repository,
    os: [os],
    cpu: [cpu],
    libc: os === "linux" ? ["glibc"] : undefined,
    preferUnplugged: true,
  };
  pack(binary, manifest);
  return manifest.name;
}

const packages = tarballs.map(unpack);
const [{ folder, manifest }] = packages;
if (packages.some((other) => other.manifest.version !== manifest.version)) {
  throw new Error("The tarballs are of different versions.");
}

mkdirSync(output, { recursive: true });
const optionalDependencies = Object.fromEntries(packages.map((one) => [packBinary(one), manifest.version]));
// The scripts belong to a checkout, and `npm pack` would run them again.
pack(folder, { ...manifest, scripts: undefined, optionalDependencies });
