// A GPU that can't be used, in a copy of the package that sees only the GPU packages that a test puts beside it.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BACKEND_VERSION, explainGpuFailure } from "../lib/engine/gpu-library";
import { packagePath } from "../lib/paths";
import { runCli, useFolders } from "./support/cli";

const manifest = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
const folderOf = useFolders();

test("the back ends are optional peers, of the version whose llama.cpp we build", () => {
  expect(manifest.devDependencies["node-llama-cpp"]).toBe(BACKEND_VERSION);
  for (const platform of ["linux-x64", "win-x64"]) {
    for (const name of ["cuda", "vulkan"].map((device) => `@node-llama-cpp/${platform}-${device}`)) {
      expect(manifest.peerDependencies[name]).toBe(BACKEND_VERSION);
      expect(manifest.peerDependenciesMeta[name]).toEqual({ optional: true });
    }
  }
});

test.each([
  [
    "failed to load /a/libggml-cuda.so: libcuda.so.1: cannot open shared object file",
    /^the NVIDIA driver is missing/,
  ],
  ["failed to initialize CUDA: CUDA driver version is insufficient for CUDA runtime version", /too old/],
  [
    "failed to load /a/libggml-vulkan.so: libvulkan.so.1: cannot open shared object file",
    /^the Vulkan loader/,
  ],
  ["failed to load C:\\a\\ggml-cuda.dll: ", /^its back end did not load.*cuBLAS$/],
  ["", /^no such GPU was found$/],
])("the log %j is explained", (logged, explanation) => {
  expect(explainGpuFailure(logged)).toMatch(explanation);
});

(process.platform === "linux" && process.arch === "x64" ? describe : describe.skip)(
  "without working CUDA",
  () => {
    const PACKAGE = "@node-llama-cpp/linux-x64-cuda";
    const INSTALL = `npm i -E ${PACKAGE}@${BACKEND_VERSION}`;

    function installSeamline(backendVersion?: string): string {
      const backend = JSON.stringify({ name: PACKAGE, version: backendVersion });
      const modules = join(
        folderOf(backendVersion ? { [`node_modules/${PACKAGE}/package.json`]: backend } : {}),
        "node_modules",
      );
      const filter = (path: string) => basename(path) !== "gpu";
      for (const name of ["dist", "build/Release", "package.json"]) {
        cpSync(packagePath(name), join(modules, "seamline", name), { recursive: true, filter });
      }
      symlinkSync(packagePath("models"), join(modules, "seamline/models"));
      for (const name of Object.keys(manifest.dependencies)) {
        mkdirSync(dirname(join(modules, name)), { recursive: true });
        symlinkSync(packagePath("node_modules", name), join(modules, name));
      }
      return modules;
    }

    /** A real library, which needs a cuBLAS that no machine has. */
    function withoutCublas(): string {
      const modules = installSeamline(BACKEND_VERSION);
      const library = join(modules, PACKAGE, "bins/linux-x64-cuda/libggml-cuda.so");
      const cublas = join(modules, "absent.so");
      mkdirSync(dirname(library), { recursive: true });
      execFileSync("cc", ["-shared", "-xc", "/dev/null", "-Wl,-soname,libcublas.so.0", "-o", cublas]);
      execFileSync("cc", ["-shared", "-Wl,--no-as-needed", cublas, "-o", library]);
      return modules;
    }

    test.each([
      [`not installed; run \`${INSTALL}\``, () => installSeamline()],
      [`wrong version (3.14.0); run \`${INSTALL}\``, () => installSeamline("3.14.0")],
      ["its package lacks libggml-cuda.so", () => installSeamline(BACKEND_VERSION)],
      ["the CUDA 13 runtime and cuBLAS are not on the library path (libcublas.so.0", withoutCublas],
    ])('"cuda" fails, "auto" takes the CPU, and doctor says: %s', async (reason, install) => {
      const root = join(install(), "seamline");
      const env = { ...process.env, NODE_PATH: "" };
      const script = `const load = (device) => require(process.argv[1]).Segmenter.load({ device, threads: 1 });
      Promise.all([load("cuda").catch(({ code, message }) => ({ code, message })), load("auto").then((s) => s.device)])
        .then((results) => console.log(JSON.stringify(results)));`;
      const [cuda, auto] = JSON.parse(
        execFileSync(process.execPath, ["-e", script, root], { env, encoding: "utf8" }),
      );
      expect(cuda).toEqual({ code: "DEVICE_UNAVAILABLE", message: expect.stringContaining(reason) });
      expect(auto).toBe("cpu");

      const { stdout } = await runCli(["doctor"], { main: join(root, "dist/cli/main.js"), env });
      expect(stdout.replace(/ +/g, " ")).toContain(`\ncuda ${reason}`);
    });
  },
);
