// Lets `require` and `readFileSync` see into an asar archive, as Electron does. Native code still can't.
const fs = require("node:fs");
const Module = require("node:module");
const { extractAll } = require("@electron/asar");

module.exports = function mountArchive(archive) {
  const contents = fs.mkdtempSync(`${archive}-contents-`);
  extractAll(archive, contents);
  const move = (from, to) => (path) =>
    typeof path === "string" && path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;
  const [real, apparent] = [move(archive, contents), move(contents, archive)];

  const { readFileSync } = fs;
  fs.readFileSync = (path, ...rest) => readFileSync(real(path), ...rest);
  const resolve = Module._resolveFilename;
  Module._resolveFilename = (request, parent, ...rest) => {
    const from = Object.assign(new Module(real(parent.filename)), {
      filename: real(parent.filename),
      paths: parent.paths.map(real),
    });
    return apparent(resolve(real(request), from, ...rest));
  };
};
