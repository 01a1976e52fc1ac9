// What gets published: the tarball's contents, and the packages that a release is assembled into.
import { cpSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { packagePath, version } from "../../lib/paths";
import { expectJobDone, JOB_ARGUMENTS } from "./support/job";
import { Project } from "./support/project";
import { PLATFORM, tarball } from "./support/tarball";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "darwin-x64", "win32-x64"];
const MOST_MEGABYTES = 110;

const checkout = new Project(packagePath());

function megabytesIn(folder: string): number {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return entries.reduce((sum, entry) => sum + statSync(join(folder, entry)).size, 0) / 1e6;
}

function expectLint(packed: string): void {
  expect(checkout.npm("exec", "--no", "--", "publint", "--strict", packed)).not.toMatch(/Errors|Warnings/);
  expect(checkout.npm("exec", "--no", "--", "attw", packed)).toContain("No problems found");
}

describe("the tarball", () => {
  let installed: string;
  beforeAll(() => {
    installed = Project.installing([tarball()]).path("node_modules/seamline");
  });

  test("holds one binary, the models and the notices, and nothing that builds at install time", () => {
    expect(
      readdirSync(installed)
        .filter((name) => name !== "README.md")
        .sort(),
    ).toEqual(["LICENSE", "NOTICES.md", "dist", "models", "package.json", "prebuilds"]);
    expect(readdirSync(join(installed, "prebuilds"))).toEqual([PLATFORM]);
    const { scripts } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
    expect(Object.keys(scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  });

  test("brings no GPU back end with it, and fits the size limit", () => {
    expect(readdirSync(join(installed, ".."))).not.toContain("@node-llama-cpp");
    expect(megabytesIn(join(installed, ".."))).toBeLessThan(MOST_MEGABYTES);
  });

  test("passes publint and are-the-types-wrong", () => expectLint(tarball()));
});

describe("a release for every platform", () => {
  let released: (name: string) => string;
  let project: Project;

  /** This platform's binary stands in for each of the others. */
  function tarballFor(platform: string, work: Project): string {
    work.run("tar", ["-xzf", tarball()]);
    renameSync(work.path("package/prebuilds", PLATFORM), work.path("package/prebuilds", platform));
    work.run("tar", ["-cf", "packed.tar", "package"]);
    work.run("gzip", ["-1", "packed.tar"]);
    return work.path("packed.tar.gz");
  }

  beforeAll(() => {
    const output = new Project();
    const tarballs = PLATFORMS.map((platform) => tarballFor(platform, new Project()));
    checkout.npm("run", "assemble", "--", output.folder, ...tarballs);
    released = (name) => output.path(`${name}-${version}.tgz`);
    // In place of the registry.
    const names = PLATFORMS.map((platform) => `seamline-${platform}`);
    const overrides = Object.fromEntries(names.map((name) => [name, `file:${released(name)}`]));
    project = Project.installing([released("seamline")], { overrides });
  });

  test("installs this platform's binary alone, inside the size limit, and runs", () => {
    const ours = readdirSync(project.path("node_modules")).filter((name) => name.startsWith("seamline"));
    expect(ours).toEqual(["seamline", `seamline-${PLATFORM}`]);
    expect(readdirSync(project.path("node_modules/seamline"))).not.toContain("prebuilds");
    expect(readdirSync(project.path(`node_modules/seamline-${PLATFORM}`))).toContain("NOTICES.md");
    expect(megabytesIn(project.path("node_modules"))).toBeLessThan(MOST_MEGABYTES);
    expectJobDone(project.seamline(JOB_ARGUMENTS));
  });

  test("refuses the binary of another version", () => {
    const mixed = new Project();
    cpSync(project.folder, mixed.folder, { recursive: true });
    const name = `seamline-${PLATFORM}`;
    mixed.write(`node_modules/${name}/package.json`, JSON.stringify({ name, version: "0.0.1" }));
    expect(() => mixed.seamline(JOB_ARGUMENTS)).toThrow(`${name} is version 0.0.1, not ${version}`);
  });

  test("passes publint and are-the-types-wrong", () => expectLint(released("seamline")));
});
