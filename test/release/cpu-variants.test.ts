import { readdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { parseSegments } from "../support/cli";
import { expectNearlySame, flatPost, STRENGTH_FLAGS } from "./support/job";
import { Project } from "./support/project";
import { PLATFORM, tarball } from "./support/tarball";

test("the best CPU variant is chosen, and each other that this CPU can run gives nearly its cuts", () => {
  const project = Project.installing([tarball()]);
  const folder = project.path("node_modules/seamline/prebuilds", PLATFORM);
  const variants = readdirSync(folder).filter((file) => file.includes("ggml-cpu-"));
  const file = project.write("post.txt", flatPost(4000));
  const split = () => parseSegments(project.seamline(["split", file, "--device", "cpu", ...STRENGTH_FLAGS]));
  const chosen = () => {
    try {
      return basename(JSON.parse(project.seamline(["doctor", "--json"])).engine.cpu.library);
    } catch (error) {
      expect(String(error)).toContain("no CPU back end");
    }
  };

  // Taking the chosen one away each time walks down from the best to the baseline.
  const best = split();
  const tried = [];
  for (let variant = chosen(); variant; variant = chosen()) {
    expectNearlySame(split(), best);
    tried.push(variant);
    renameSync(join(folder, variant), project.path(variant));
  }
  expect(variants.length).toBeGreaterThanOrEqual(3);
  expect(tried.at(-1)).toMatch(/-(x64|armv8\.0_1|apple_m1)\./);
  if (process.arch === "x64") expect(tried).toContainEqual(expect.stringContaining("haswell"));
});
