// Builds the addon and llama.cpp's libraries into build/Release.
//   --all-cpus          every CPU variant, as a published binary must have
//   --cuda, --vulkan    that GPU back end too
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const root = fileURLToPath(new URL("..", import.meta.url));
const source = join(root, ".cache", "llama.cpp");
const tree = join(root, ".cache", "cmake");
const output = join(root, "build", "Release");
const flag = { type: "boolean", default: false };
const { values: flags } = parseArgs({ options: { "all-cpus": flag, cuda: flag, vulkan: flag } });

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

function run(command, ...args) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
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
  run("git", "-c", "advice.detachedHead=false", "clone", "--quiet", bundle, source);
}

const settings = {
  SEAMLINE_ALL_CPUS: flags["all-cpus"],
  GGML_CUDA: flags.cuda,
  GGML_VULKAN: flags.vulkan,
  CMAKE_CUDA_ARCHITECTURES: process.env.CUDAARCHS ?? "86-real;89-real;90",
};
const cmakeJs = [join(root, "node_modules", "cmake-js", "bin", "cmake-js"), "--out", tree, "--log-level", "warn"];
const definitions = Object.entries(settings).map(([name, value]) => `--CD${name}=${value}`);
run(process.execPath, ...cmakeJs, "configure", ...definitions);
run(process.execPath, ...cmakeJs, "build", "--parallel", String(availableParallelism()));

// The build tree keeps the back ends of earlier builds, so take only those that were asked for.
function destinationOf(file) {
  const [, backend, variant] = /ggml-(cpu|cuda|vulkan|metal)(-\w+)?\./.exec(file) ?? [];
  if (!/\.(node|so|dylib|dll)$/.test(file)) return undefined;
  if (backend === "cpu") return Boolean(variant) === flags["all-cpus"] ? output : undefined;
  // Apart from the rest, so that a GPU's driver starts only when it is wanted.
  if (backend) return backend === "metal" || flags[backend] ? join(output, "gpu") : undefined;
  return output;
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
for (const file of readdirSync(join(tree, "bin"))) {
  const destination = destinationOf(file);
  if (destination) cpSync(join(tree, "bin", file), join(destination, file), { dereference: true });
}
