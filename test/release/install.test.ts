// The tarball, installed without scripts in an empty folder, from every way in.
import { buildSync, type BuildOptions } from "esbuild";
import { rmSync } from "node:fs";
import { packagePath, version } from "../../lib/paths";
import { expectJobDone, JOB_ARGUMENTS, jobSource } from "./support/job";
import { Project } from "./support/project";
import { tarball } from "./support/tarball";

const REQUIRE = 'const { Segmenter } = require("seamline");';
const IMPORT = 'import { Segmenter } from "seamline";';

let project: Project;
beforeAll(() => {
  project = Project.installing([tarball()]);
});

test.each([
  ["require", "job.cjs", REQUIRE],
  ["import", "job.mjs", IMPORT],
])("%s", (_, file, header) => {
  expectJobDone(project.node(project.write(file, header + jobSource())));
});

test("segment, with nothing loaded or closed", () => {
  const source =
    'import { segment } from "seamline"; console.log((await segment("Owls hunt. Bees hum."))[0].start);';
  expect(project.node(project.write("segment.mjs", source))).toBe("0\n");
});

test.each(["cts", "mts"])("TypeScript in a .%s file, with our declarations checked", (extension) => {
  const misuse = '// @ts-expect-error\nexport const misuse = () => Segmenter.load({ threads: "two" });\n';
  const file = project.write(`typed.${extension}`, `${IMPORT}\n${misuse}${jobSource()}`);
  const nodeTypes = ["--typeRoots", packagePath("node_modules/@types"), "--types", "node"];
  project.node(require.resolve("typescript/bin/tsc"), file, "--strict", "--module", "node16", ...nodeTypes);
  expectJobDone(project.node(file.replace(/ts$/, "js")));
});

test("npx", () => {
  expectJobDone(project.npm("exec", "--no", "--", "seamline", ...JOB_ARGUMENTS));
});

test("a worker thread", () => {
  const worker = project.write("worker.cjs", REQUIRE + jobSource());
  expectJobDone(project.node("-e", `new worker_threads.Worker(${JSON.stringify(worker)})`));
});

describe("an esbuild bundle", () => {
  function bundle(source: string, outfile: string, options?: BuildOptions): string {
    const stdin = { contents: source, resolveDir: project.folder };
    expect(buildSync({ stdin, outfile, bundle: true, platform: "node", ...options }).warnings).toEqual([]);
    return outfile;
  }

  test("finds the installed package, whatever the current folder", () => {
    expectJobDone(new Project().node(bundle(IMPORT + jobSource(), project.path("out/deep/job.cjs"))));
  });

  test("does so as an ES module", () => {
    const js = 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';
    const file = bundle(IMPORT + jobSource(), project.path("out/job.mjs"), { format: "esm", banner: { js } });
    expectJobDone(project.node(file));
  });

  test("without that package, or with another version, gives the recipe, and rules still works", () => {
    const elsewhere = new Project();
    expectJobDone(elsewhere.node(bundle(IMPORT + jobSource("rules"), elsewhere.path("out/rules.cjs"))));
    const file = bundle(IMPORT + jobSource(), elsewhere.path("out/job.cjs"));
    const recipe = `install seamline@${version} in a node_modules beside the bundle`;
    expect(() => elsewhere.node(file)).toThrow(recipe);

    elsewhere.write("node_modules/seamline/package.json", '{ "name": "seamline", "version": "0.0.1" }');
    elsewhere.write("node_modules/seamline/dist/engine/main.js", "");
    expect(() => elsewhere.node(file)).toThrow(recipe);
  });
});

test("without a binary, the error says how to build, and rules and align work", () => {
  const bare = Project.installing([tarball()]);
  rmSync(bare.path("node_modules/seamline/prebuilds"), { recursive: true });
  expect(() => bare.seamline(JOB_ARGUMENTS)).toThrow(/no binary for this system.*npm install && npm pack/s);
  expectJobDone(bare.seamline([...JOB_ARGUMENTS, "--model", "rules"]));
  expect(
    bare.node("-p", 'require("seamline").align("Owls hunt. Bees hum.", ["Owls hunt", "Bees hum"])[1].text'),
  ).toBe("Bees hum.\n");
});
