// Streams standard input through the built package in a new process. Prints when the first and last segments
// came, counted from the process's start and from the model's being ready, and both processes' peak memory (Linux).
const { readFileSync } = require("node:fs");
const { segment, Segmenter } = require("seamline");

const peakMegabytes = (pid) =>
  /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024e-6;

async function main(model) {
  const text = readFileSync(0, "utf8");
  const segmenter = model === "segment()" ? undefined : await Segmenter.load({ model, device: "cpu" });
  const ready = performance.now();
  const times = [];
  for await (const { index } of segmenter?.stream(text) ?? (await segment(text)))
    times[index] = performance.now();
  const [first, last] = [times[0], times.at(-1)];
  const engine = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").trim();
  console.log(
    JSON.stringify({ ready, first, last, megabytes: peakMegabytes("self") + peakMegabytes(engine) }),
  );
}

main(process.argv[2]);
