// The offload path without a GPU: the prebuilt Vulkan back end on Mesa's software rasterizer.
// Needs Debian's mesa-vulkan-drivers, or the like.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { BACKEND_VERSION } from "../../lib/engine/gpu-library";
import { parseSegments } from "../support/cli";
import { expectNearlySame, flatPost, STRENGTH_FLAGS } from "./support/job";
import { Project } from "./support/project";
import { PLATFORM, tarball } from "./support/tarball";

const DRIVERS = "/usr/share/vulkan/icd.d";

(PLATFORM === "linux-x64" ? describe : describe.skip)("software Vulkan", () => {
  let project: Project;
  let softwareOnly: NodeJS.ProcessEnv;
  let askedFor: NodeJS.ProcessEnv;

  beforeAll(() => {
    const driver = readdirSync(DRIVERS).find((file) => /^lvp_icd(\.x86_64)?\.json$/.test(file));
    if (!driver) throw new Error("Install mesa-vulkan-drivers.");
    softwareOnly = { VK_ICD_FILENAMES: join(DRIVERS, driver) };
    askedFor = { ...softwareOnly, GGML_VK_VISIBLE_DEVICES: "0" };
    project = Project.installing([tarball()]);
    project.npm("i", "-E", `@node-llama-cpp/linux-x64-vulkan@${BACKEND_VERSION}`);
  });

  function load(device: string, env: NodeJS.ProcessEnv) {
    const source = `const { Engine } = require("./node_modules/seamline/dist/engine/client");
      const path = "node_modules/seamline/models/scan/english.gguf";
      new Engine().call("load", { path, device: "${device}", threads: 1 }).then((m) => console.log(JSON.stringify(m)));`;
    return JSON.parse(project.run(process.execPath, [project.write("load.cjs", source)], env));
  }

  test("is no GPU until it is asked for by number", () => {
    expect(load("auto", softwareOnly).device).toBe("cpu");
    expect(() => load("vulkan", softwareOnly)).toThrow("no such GPU was found");
  });

  test("takes every layer", () => {
    const { device, layers } = load("auto", askedFor);
    expect(device).toBe("vulkan");
    expect(layers.total).toBeGreaterThan(0);
    expect(layers.offloaded).toBe(layers.total);
  });

  test("gives nearly the CPU's cuts", () => {
    const file = project.write("post.txt", flatPost(1500));
    const split = (device: string) =>
      parseSegments(project.seamline(["split", file, "--device", device, ...STRENGTH_FLAGS], askedFor));
    expectNearlySame(split("vulkan"), split("cpu"));
  });
});
