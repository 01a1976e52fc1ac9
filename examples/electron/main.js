const { join } = require("node:path");
const { app, BrowserWindow, ipcMain } = require("electron");
const { Segmenter } = require("seamline");

// This waits until the app is ready. A model that needs downloading goes to cacheDir.
const loading = Segmenter.load({ cacheDir: join(app.getPath("userData"), "models") });
// A failure is shown in the window, at the first drop.
loading.catch(() => {});

ipcMain.handle("split", async ({ sender }, /** @type {string} */ text) => {
  const segmenter = await loading;
  for await (const segment of segmenter.stream(text, { maxTokens: 256 })) {
    // Leaving the loop stops the work.
    if (sender.isDestroyed()) break;
    sender.send("segment", segment);
  }
  if (!sender.isDestroyed()) sender.send("done");
});

app.on("window-all-closed", () => app.quit());
app.whenReady().then(() => {
  const webPreferences = { contextIsolation: true, sandbox: true, preload: join(__dirname, "preload.js") };
  return new BrowserWindow({ webPreferences }).loadFile(join(__dirname, "index.html"));
});
