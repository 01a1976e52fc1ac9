// The entry point of a smoke test: starts the app, drops a file on its window, and exits with 0 if that works.
/* global DataTransfer, document, DragEvent */
const assert = require("node:assert/strict");
const { app } = require("electron");

const TEXT = "Bees keep their hive warm all winter. The treaty ended a long war. ".repeat(60);

/** Runs in the window. @param {string} text */
async function drop(text) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "smoke.txt"));
  document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  const [list] = document.getElementsByTagName("ol");
  while (list.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve, 100));
  return { heading: document.querySelector("h1")?.textContent, text: list.textContent };
}

app.on("browser-window-created", (_, { webContents }) =>
  webContents.once("did-finish-load", async () => {
    try {
      const shown = await webContents.executeJavaScript(`(${drop})(${JSON.stringify(TEXT)})`);
      assert.deepEqual(shown, { heading: "smoke.txt", text: TEXT });
      assert.ok(app.getAppMetrics().some(({ type, name }) => type === "Utility" && name === "Seamline"));
      app.exit(0);
    } catch (error) {
      console.error(error);
      app.exit(1);
    }
  }),
);

require("./main.js");
