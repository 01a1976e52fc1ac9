// Beside another version of node-llama-cpp, whose libraries have the same names as ours.
import { readFileSync } from "node:fs";
import { expectJobDone, jobSource } from "./support/job";
import { Project } from "./support/project";
import { PLATFORM, tarball } from "./support/tarball";

const OTHER_VERSION = "3.14.0";
const OTHER = `node-llama-cpp@${OTHER_VERSION}`;

test("both run in one process", () => {
  // Its optional GPU packages are several hundred megabytes.
  const binary = PLATFORM.replace("darwin-arm64", "mac-arm64-metal")
    .replace("darwin", "mac")
    .replace("win32", "win");
  const project = Project.installing([
    "--omit=optional",
    tarball(),
    OTHER,
    `@node-llama-cpp/${binary}@${OTHER_VERSION}`,
  ]);
  const source = `import { getLlama } from "node-llama-cpp";
    import { Segmenter } from "seamline";
    const llama = await getLlama({ build: "never" });
    await ${jobSource()}
    await llama.dispose();`;
  expectJobDone(project.node(project.write("both.mjs", source)));
});

test.each(["first", "last"])(
  "its GPU packages don't conflict with our optional peers, when it comes %s",
  (order) => {
    const [first, last] = order === "first" ? [OTHER, tarball()] : [tarball(), OTHER];
    const project = Project.installing(["--package-lock-only", first]);
    project.npm("install", "--package-lock-only", "--prefer-offline", last);

    const { packages } = JSON.parse(readFileSync(project.path("package-lock.json"), "utf8"));
    const cuda = Object.keys(packages).filter((path) => path.endsWith("/linux-x64-cuda"));
    expect(cuda.map((path) => packages[path].version)).toContain(OTHER_VERSION);
  },
);
