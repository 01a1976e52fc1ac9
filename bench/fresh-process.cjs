// Streams standard input through the built package in a new process. Prints when the first and last segments
// came, counted from the process's start and from the model's being ready, and both processes' peak memory (Linux).
const { readFileSync } = require("node:fs");
const { Segmenter } = require("seamline");

const peakMegabytes = (pid) =>
  /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024e-6;

async function main(model) {
  const segmenter = await Segmenter.load({ model, device: "cpu" });
  const ready = performance.now();
  const segments = segmenter.stream(readFileSync(0, "utf8"));
  await segments.next();
  const first = performance.now();
  while (!(await segments.next()).done);
  const last = performance.now();
  const engine = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").trim();
  console.log(
    JSON.stringify({ ready, first, last, megabytes: peakMegabytes("self") + peakMegabytes(engine) }),
  );
}

main(process.argv[2]);
