// The engine process: answers its parent's requests until the parent goes.
import { messageOf, SeamlineError } from "../errors";
import { loadAddon } from "./addon";
import { describe } from "./devices";
import type { HeadRunner } from "./heads/runner";
import { connectToParent } from "./parent";
import type { Method, Methods } from "./protocol";
import { runnerFor } from "./runner";
import type { ScanRunner } from "./scan/runner";
import type { Job } from "./scheduler";

type Handlers = {
  [M in Method]: (input: Methods[M]["input"], job: Job<Methods[M]["event"], Methods[M]["result"]>) => void;
};

const handlers: Handlers = {
  describe: (_, job) => job.finish(describe()),
  load: (model, job) => job.finish(runnerFor(model).loaded),
  heads: ({ model, window }, job) => (runnerFor(model).runner as HeadRunner).add(window, job),
  embed: ({ model, units }, job) => (runnerFor(model).runner as ScanRunner).add(units, job),
  score: ({ model, features }, job) =>
    job.finish((runnerFor(model).runner as ScanRunner).scorer.score(features)),
  convert: (conversion, job) => {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- most engines never convert
    const { runConversion } = require("../models/convert/job") as typeof import("../models/convert/job");
    job.finish(runConversion(conversion, loadAddon(), (progress) => job.emit(progress)));
  },
};

const open = new Set<number>();

const send = connectToParent((request) => {
  if (request.method === "cancel") return void open.delete(request.id);
  const job = openJob(request.id);
  try {
    handlers[request.method](request.input as never, job);
  } catch (error) {
    job.fail(error);
  }
});

function openJob(id: number): Job<unknown, unknown> {
  open.add(id);
  return {
    get cancelled() {
      return !open.has(id);
    },
    emit: (event) => send({ id, event }),
    finish(result) {
      if (open.delete(id)) send({ id, result });
    },
    fail(error) {
      const { code, message } =
        error instanceof SeamlineError
          ? error
          : { code: "ENGINE_FAILED" as const, message: `The engine failed: ${messageOf(error)}. Try again.` };
      if (open.delete(id)) send({ id, error: { code, message } });
    },
  };
}
