const { contextBridge, ipcRenderer } = require("electron");

/** @type {Window["split"]} */
async function split(text, onSegment) {
  ipcRenderer.on("segment", (_, segment) => onSegment(segment));
  // The answer to `invoke` can overtake the last segments; this message can't.
  const done = new Promise((resolve) => ipcRenderer.once("done", resolve));
  try {
    await ipcRenderer.invoke("split", text);
    await done;
  } finally {
    ipcRenderer.removeAllListeners("segment").removeAllListeners("done");
  }
}

contextBridge.exposeInMainWorld("split", split);
