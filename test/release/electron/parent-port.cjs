// A utility process has `process.parentPort`, and no `process.send`.
const { EventEmitter } = require("node:events");

const send = process.send.bind(process);
process.send = undefined;
process.type = "utility";
process.parentPort = Object.assign(new EventEmitter(), { postMessage: (message) => send(message) });
process.on("message", (event) => process.parentPort.emit("message", event));
