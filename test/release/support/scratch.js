const { mkdtempSync, realpathSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");

/** One folder for the whole run, so that its test files share one tarball. */
module.exports = function makeScratchFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "seamline-release-")));
  process.env.SEAMLINE_SCRATCH = folder;
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
};
