// The example app in a real asar archive, with a stand-in for Electron's API.
import { createPackageWithOptions } from "@electron/asar";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../lib/paths";
import { expectPromises } from "../support/promises";
import { POST, POST_FILE } from "./support/job";
import { Project } from "./support/project";
import { tarball } from "./support/tarball";

const EXAMPLE = packagePath("examples", "electron");
const { build, devDependencies } = JSON.parse(readFileSync(join(EXAMPLE, "package.json"), "utf8"));

function exampleWith(...packages: string[]): Project {
  const project = Project.installing([tarball(), ...packages]);
  cpSync(EXAMPLE, project.folder, { recursive: true, filter: (path) => !/(node_modules|dist)$/.test(path) });
  return project;
}

async function archiveOf(app: Project, unpack?: string): Promise<string> {
  const archive = new Project().path("app.asar");
  await createPackageWithOptions(app.folder, archive, { unpack });
  return archive;
}

function play(scenario: string, archive: string) {
  return JSON.parse(
    new Project().node(join(__dirname, "electron/scenarios.cjs"), scenario, archive, POST_FILE),
  );
}

describe("packaged", () => {
  let app: Project;
  let archive: string;
  beforeAll(async () => {
    app = exampleWith();
    archive = await archiveOf(app, `**/${build.asarUnpack[0]}`);
  });

  test("the example waits until the app is ready, and streams from a utility process outside the archive", () => {
    const { segments, scripts } = play("example", archive);
    expectPromises(POST, segments, { maxTokens: 256 });
    expect(scripts).toEqual([`${archive}.unpacked/node_modules/seamline/dist/engine/main.js`]);
  });

  test("the converter, which the engine loads late, needs nothing from inside the archive", () => {
    const job = `${archive}.unpacked/node_modules/seamline/dist/models/convert/job.js`;
    expect(new Project().node("-p", "typeof require(process.argv[1]).runConversion", job)).toBe("function\n");
  });

  test("a crashed engine is replaced, and close ends the new one", () => {
    const { before, after, ...processes } = play("crash", archive);
    expect(after).toEqual(before);
    expect(processes).toEqual({ started: 2, running: 0 });
  });

  test("an abort leaves no process, before the app is ready or before the engine has spawned", () => {
    expect(play("abort", archive)).toEqual({
      beforeReady: { error: "AbortError", started: 0, running: 0 },
      beforeSpawn: { error: "AbortError", started: 1, running: 0 },
    });
  });

  test("a renderer is sent to the main process, and may use rules", () => {
    const { rules, error } = play("renderer", archive);
    expectPromises(POST, rules);
    expect(error).toContain("Call Seamline in the main process");
  });

  test("with nothing unpacked, the error gives the example's setting", async () => {
    const sealed = await archiveOf(app);
    expect(() => play("example", sealed)).toThrow(`add "${build.asarUnpack[0]}" to asarUnpack`);
  });
});

test("the example, and our view of Electron, agree with Electron's declarations", () => {
  const project = exampleWith(`electron@${devDependencies.electron}`);
  project.write(
    "view.ts",
    `import * as electron from "electron";
    import type { Electron, ElectronProcess } from "./node_modules/seamline/dist/engine/electron";
    export const api: Electron = electron;
    export const current: Required<ElectronProcess> = process;`,
  );
  const compilerOptions = { strict: true, checkJs: true, noEmit: true, skipLibCheck: true, module: "node16" };
  project.write("tsconfig.json", JSON.stringify({ compilerOptions }));
  expect(project.node(require.resolve("typescript/bin/tsc"))).toBe("");
});
