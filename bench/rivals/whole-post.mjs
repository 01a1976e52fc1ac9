import { getLlama } from "node-llama-cpp";

const CONTEXT_TOKENS = 8192;

/**
 * node-llama-cpp running a head model the original way: the post in one prompt, cut to fit the context.
 * Gives a function that reads a post and writes as many tokens as `like` has.
 */
export async function loadWholePost(modelPath, prompt, settings) {
  const llama = await getLlama({ gpu: false, build: "never", maxThreads: settings.threads });
  const model = await llama.loadModel({ modelPath });
  const context = await model.createContext({ contextSize: CONTEXT_TOKENS, ...settings });
  const sequence = context.getSequence();
  const [prefix, suffix] = prompt.split("{text}").map((part) => model.tokenize(part));

  async function run(text, like) {
    const replyTokens = model.tokenize(like).length;
    const room = CONTEXT_TOKENS - 1 - prefix.length - suffix.length - replyTokens;
    await sequence.clearHistory();
    const tokens = [...prefix, ...model.tokenize(text).slice(0, room), ...suffix];
    const reply = sequence.evaluate(tokens, { temperature: 0, yieldEogToken: true });
    for (let written = 0; written < replyTokens; written++) await reply.next();
    await reply.return();
  }
  return { run, close: () => llama.dispose() };
}
