#!/usr/bin/env node
// Each command's work is imported when it runs, so that --help and mistakes answer at once.
import { Command, Option } from "commander";
import type { PullOptions } from "../models/pull-options";
import { version } from "../paths";
import { ENCODINGS } from "../text/tokens";
import { cacheDirFlag, encodingFlag, offlineFlag, parseNumber } from "./flags";
import { STANDARD_INPUT, TEXT_EXTENSIONS } from "./inputs";
import type { ConvertFlags } from "./models";
import { printError } from "./output";
import { EXIT_CODE, run } from "./run";
import type { SplitFlags } from "./split";

const EXAMPLES = `
Examples:
  seamline split post.md
  seamline split docs/ --json --max-tokens 256 > segments.jsonl
  pdftotext paper.pdf - | seamline split --format text`;

const program = new Command("seamline")
  .description("Splits long documents where the subject changes, with small models on your own machine.")
  .version(version)
  .addHelpText("after", EXAMPLES)
  .configureOutput({ outputError: (message) => printError(message.replace(/^error: /, "")) })
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT_CODE.usage));

program
  .command("split")
  .summary("print each document's segments as they are found")
  .description("Prints each document's segments as they are found.")
  .argument(
    "[inputs...]",
    `files, folders (searched for ${TEXT_EXTENSIONS.join(" ")}) or - for standard input, the default`,
  )
  .optionsGroup("Input and output:")
  .option("--json", "print one segment a line, as JSON")
  .addOption(encodingFlag("input"))
  .option("--format <name>", "markdown (default), or text to see no headings, code, tables or lists")
  .option("--context", "give each segment its heading path and a split table's header, inside the cap")
  .optionsGroup("Segment size:")
  .option(
    "--max-tokens <n>",
    "hard cap; Infinity lifts it (default: 512, unless --max-chars is given)",
    parseNumber,
  )
  .option("--max-chars <n>", "hard cap in UTF-16 code units", parseNumber)
  .option(
    "--min-tokens <n>",
    "soft floor: a shorter segment joins a neighbour if the cap allows",
    parseNumber,
  )
  .option("--min-chars <n>", "soft floor in UTF-16 code units", parseNumber)
  .addOption(
    new Option("--tokenizer <name>", "how tokens are counted; the first is the default").choices(ENCODINGS),
  )
  .option("--level <name>", "which breaks always cut: paragraph, section (default) or chapter")
  .option("--overlap <n>", "start each segment up to this much earlier, in the cap's unit", parseNumber)
  .optionsGroup("Model:")
  .option(
    "--model <name>",
    "scan (default), simple, jina-simple, jina-topic, jina-summary, rules, or a .gguf file",
  )
  .option("--decoding <name>", "guided (default) or free")
  .option("--device <name>", "auto (default), cpu, cuda, vulkan or metal")
  .option("--threads <n>", "CPU threads (default: one for each core)", parseNumber)
  .addOption(cacheDirFlag())
  .addOption(offlineFlag())
  .addHelpText("after", EXAMPLES)
  .action((inputs: string[], flags: SplitFlags, command: Command) => {
    if (inputs.length === 0 && process.stdin.isTTY)
      command.error("Name a file or folder, or pipe some text in.");
    const paths = inputs.length > 0 ? inputs : [STANDARD_INPUT];
    return run(command, async (state) => (await import("./split.js")).split(paths, flags, state));
  });

program
  .command("pull")
  .summary("download and prepare a model ahead of its first use")
  .description(
    "Downloads a model, converts it into the cache, and prints its path. HF_ENDPOINT and HF_TOKEN apply.",
  )
  .argument("<model>", "simple, jina-simple, jina-topic or jina-summary")
  .addOption(cacheDirFlag())
  .addOption(offlineFlag())
  .action((model: string, flags: PullOptions, command: Command) =>
    run(command, async (state) => (await import("./models.js")).pull(model, flags, state)),
  );

program
  .command("convert")
  .summary("make a GGUF file from a head model or a LoRA adapter")
  .description(
    "Merges a PEFT LoRA adapter into its base, or takes a whole model, writes a GGUF file, and prints its path.",
  )
  .argument("<source>", "a folder, or a hub repository as OWNER/NAME")
  .option("--base <source>", "the adapter's base (default: the one that it names)")
  .option("--out <file>", "the .gguf file to write (default: a file in the cache)")
  .option("--format <name>", "what the model replies with: simple (default), topic or summary")
  .option("--prompt <file>", "a file with the whole prompt, and {text} where the document goes")
  .addOption(encodingFlag("a prompt file"))
  .option("--window-chars <n>", "how much text one prompt decides", parseNumber)
  .option("--quantization <type>", "q4_0, iq4_nl, q8_0, bf16, f16 or f32")
  .addOption(cacheDirFlag())
  .addOption(offlineFlag())
  .action((source: string, flags: ConvertFlags, command: Command) =>
    run(command, async (state) => (await import("./models.js")).convert(source, flags, state)),
  );

program
  .command("doctor")
  .summary("show the binary, devices, threads and cached models")
  .description(
    "Shows the binary, CPU variant, devices, threads and cached models. Fails if the engine can't start.",
  )
  .option("--json", "print the report as JSON")
  .addOption(cacheDirFlag())
  .action((flags: { json?: boolean; cacheDir?: string }, command: Command) =>
    run(command, async () => (await import("./doctor.js")).doctor(flags)),
  );

void program.parseAsync();
