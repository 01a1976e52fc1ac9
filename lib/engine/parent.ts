import type { ElectronProcess } from "./electron";
import type { Reply, Request } from "./protocol";

/** The engine's end of the link to its parent. Returns the function that sends a reply. */
export function connectToParent(onRequest: (request: Request) => void): (reply: Reply) => void {
  // A terminal sends Ctrl-C to the whole process group, and the parent may want to finish its work first.
  process.on("SIGINT", () => {});

  const { parentPort } = process as ElectronProcess;
  if (parentPort) {
    parentPort.on("message", ({ data }) => onRequest(data));
    return (reply) => parentPort.postMessage(reply);
  }
  process.on("disconnect", () => process.exit());
  process.on("message", onRequest);
  return (reply) => process.send?.(reply, (error: Error | null) => error && process.exit());
}
