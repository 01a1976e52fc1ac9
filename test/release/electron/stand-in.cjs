// The part of Electron's API that Seamline and the example use, with its documented limits.
// The utility process is plain Node, so it can read nothing that was left inside the archive.
const { fork } = require("node:child_process");
const { EventEmitter } = require("node:events");
const Module = require("node:module");

module.exports = function standIn(type, userData) {
  let isReady = false;
  let resolveReady;
  const ready = new Promise((resolve) => (resolveReady = resolve));
  const forks = [];
  const handlers = new Map();

  function forkUtility(script, args, { env, stdio }) {
    if (!isReady) throw new Error("utilityProcess cannot be created before app is ready.");
    const execArgv = ["--require", require.resolve("./parent-port.cjs")];
    const child = fork(script, args, { env, execArgv, stdio: [...stdio, "ipc"], serialization: "advanced" });
    forks.push({ script, child });
    let spawned = false;
    const utility = Object.assign(new EventEmitter(), {
      stderr: child.stderr,
      postMessage: (data) => child.send({ data }, () => {}),
      kill: () => spawned && child.kill(),
    });
    child.on("spawn", () => {
      spawned = true;
      utility.emit("spawn");
    });
    child.on("message", (message) => utility.emit("message", message));
    child.on("exit", (code) => utility.emit("exit", code ?? 0));
    return utility;
  }

  const electron = {
    app: Object.assign(new EventEmitter(), { whenReady: () => ready, getPath: () => userData }),
    utilityProcess: { fork: forkUtility },
    ipcMain: { handle: (channel, handler) => handlers.set(channel, handler) },
    BrowserWindow: class {
      loadFile() {}
    },
  };
  const load = Module._load;
  Module._load = (request, ...rest) => (request === "electron" ? electron : load(request, ...rest));
  process.versions.electron = "45.0.0";
  process.type = type;

  function becomeReady() {
    isReady = true;
    resolveReady();
  }
  return { becomeReady, forks, handlers };
};
