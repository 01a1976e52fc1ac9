// Builds a checkout, or an install from git. npm also runs this for commands that need no build.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { npm, root } from "./run.mjs";

const command = process.env.npm_command;
const builtByPrepack = command === "pack" || command === "publish";
// `npx seamline` in a checkout links the checkout, which prepares it.
const builtBeforeNpx = command === "exec" && existsSync(join(root, "dist"));

if (!builtByPrepack && !builtBeforeNpx) npm("run", "build");
