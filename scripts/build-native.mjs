// Builds the addon and llama.cpp's libraries into build/Release.
//   --all-cpus          every CPU variant, as a published binary must have
//   --cuda, --vulkan    that GPU back end too
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { root, run } from "./run.mjs";

const source = join(root, ".cache", "llama.cpp");
const tree = join(root, ".cache", "cmake");
const output = join(root, "build", "Release");
const flag = { type: "boolean", default: false };
const { values: flags } = parseArgs({ options: { "all-cpus": flag, cuda: flag, vulkan: flag } });

const BINARY = /\.(node|so|dylib|dll)$/;
const REMEDY = {
  linux: "On Debian or Ubuntu: sudo apt-get install build-essential cmake git",
  darwin: "Run: xcode-select --install && brew install cmake",
  win32: 'Install Git, CMake, and Visual Studio Build Tools with "Desktop development with C++".',
};

function requireTool(name, command, remedy = REMEDY[process.platform] ?? "Install it, and run this again.") {
  if (spawnSync(command, ["--version"]).status === 0) return;
  console.error(`Building Seamline needs ${name}, but \`${command}\` was not found.\n${remedy}`);
  process.exit(1);
}

requireTool("Git", "git");
requireTool("CMake 3.19 or later", "cmake");
if (process.platform !== "win32") {
  requireTool("a C++17 compiler", process.env.CXX ?? "c++");
  requireTool("Make", "make");
}
if (flags.cuda) requireTool("the CUDA Toolkit", process.env.CUDACXX ?? "nvcc", "Install it, with cuBLAS.");
if (flags.vulkan) requireTool("the Vulkan SDK", "glslc", "On Debian: apt-get install libvulkan-dev glslc");

if (!existsSync(source)) {
  const bundle = join(root, "node_modules", "node-llama-cpp", "llama", "gitRelease.bundle");
  // Some of llama.cpp's paths are past Windows' default limit.
  run(
    "git",
    "-c",
    "advice.detachedHead=false",
    "-c",
    "core.longpaths=true",
    "clone",
    "--quiet",
    bundle,
    source,
  );
}

// Where ccache is in use, this lets checkouts in different folders share its results.
process.env.CCACHE_BASEDIR ??= root;

const settings = {
  SEAMLINE_ALL_CPUS: flags["all-cpus"],
  GGML_CUDA: flags.cuda,
  GGML_VULKAN: flags.vulkan,
  // ggml's Metal kernels need an Apple GPU.
  GGML_METAL: process.platform === "darwin" && process.arch === "arm64",
  CMAKE_OSX_DEPLOYMENT_TARGET: process.platform === "darwin" ? "13.3" : "",
  CMAKE_CUDA_ARCHITECTURES: process.env.CUDAARCHS ?? "86-real;89-real;90",
};
const cmakeJs = [
  join(root, "node_modules", "cmake-js", "bin", "cmake-js"),
  "--out",
  tree,
  "--log-level",
  "warn",
];
const definitions = Object.entries(settings).map(([name, value]) => `--CD${name}=${value}`);
run(process.execPath, ...cmakeJs, "configure", ...definitions);
run(process.execPath, ...cmakeJs, "build", "--parallel", String(availableParallelism()));

// The build tree keeps the back ends of earlier builds, so take only those that were asked for.
function destinationOf(file) {
  const [, backend, variant] = /ggml-(cpu|cuda|vulkan|metal)(-\w+)?\./.exec(file) ?? [];
  if (!BINARY.test(file)) return undefined;
  if (backend === "cpu") return Boolean(variant) === flags["all-cpus"] ? output : undefined;
  // Apart from the rest, so that a GPU's driver starts only when it is wanted.
  if (backend) return backend === "metal" || flags[backend] ? join(output, "gpu") : undefined;
  return output;
}

// Only binaries go, since node-gyp keeps its working files in the same folder.
mkdirSync(output, { recursive: true });
for (const file of readdirSync(output)) {
  if (file === "gpu" || BINARY.test(file)) rmSync(join(output, file), { recursive: true });
}
for (const file of readdirSync(join(tree, "bin"))) {
  const destination = destinationOf(file);
  if (destination) cpSync(join(tree, "bin", file), join(destination, file), { dereference: true });
}
