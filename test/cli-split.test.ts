import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Segmenter } from "../lib";
import { SEGMENT_OPTION_NAMES } from "../lib/options";
import { packagePath } from "../lib/paths";
import { parseSegments, runCli, startCli, useFolders } from "./support/cli";

const SPLIT = ["split", "--model", "rules"];
const POST = packagePath("examples/post.md");
const SECTION = "## Tides\n\nThe water rises twice a day, and falls as often.\n\n";
const folderOf = useFolders();

test.each([
  [[], {}],
  [
    ["--max-tokens", "40", "--overlap=8", "--tokenizer", "o200k_base"],
    { maxTokens: 40, overlap: 8, tokenizer: "o200k_base" },
  ],
  [
    ["--max-chars", "900", "--min-chars", "600", "--context"],
    { maxChars: 900, minChars: 600, context: true },
  ],
  [
    ["--max-tokens", "Infinity", "--level", "paragraph", "--format", "text"],
    { maxTokens: Infinity, level: "paragraph", format: "text" },
  ],
] as const)("--json prints the library's segments, with flags %j", async (flags, options) => {
  const segmenter = await Segmenter.load({ model: "rules" });
  const segments = await segmenter.segment(readFileSync(POST, "utf8"), options);
  await segmenter.close();

  const { status, stdout, stderr } = await runCli([...SPLIT, POST, "--json", ...flags]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(parseSegments(stdout)).toEqual(segments.map((segment) => ({ file: POST, ...segment })));
});

test("every option that can be typed is a flag", async () => {
  const { stdout } = await runCli(["split", "--help"]);
  for (const name of SEGMENT_OPTION_NAMES.filter((name) => name !== "signal" && name !== "onProgress")) {
    expect(stdout).toContain(`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} `);
  }
});

test("readable output gives each segment's place, headings and text", async () => {
  const { stdout } = await runCli(SPLIT, { input: "# Tea\r\n\r\nSteep it.\r\n" });
  expect(stdout).toBe("── - #0 · 0-20 · strength 1.00 · Tea\n# Tea\n\nSteep it.\n\n");
});

test("no escape code in a document or a file name reaches the terminal, and JSON loses none", async () => {
  const text = "# Red \x1b[31m\n\nTitle \x1b]0;x\x07, \x9b2J, \x7f, back\b and \u202eturned.";
  const cwd = folderOf({ "a.md": text });
  const readable = await runCli([...SPLIT, "a.md", "\x1b[2J.md", "--context"], { cwd });
  const json = await runCli([...SPLIT, "a.md", "--json"], { cwd });

  expect(readable.stdout + readable.stderr + json.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(readable.stdout).toContain("# Red ␛[31m");
  expect(parseSegments(json.stdout)[0].text).toBe(text);
});

test("inputs come in the order given, and a folder's text files by name", async () => {
  const many = Array.from({ length: 20 }, (_, index) => join("docs", "many", `${index + 10}.txt`));
  const skipped = ["docs/.git/x.md", "docs/node_modules/x.md", "docs/logo.svg"];
  const names = ["z.log", join("docs", "B.MD"), ...many, ...skipped];
  const cwd = folderOf(Object.fromEntries(names.map((name) => [name, `This is ${name}.`])));

  const { status, stdout } = await runCli([...SPLIT, "--json", "z.log", "-", "docs"], {
    cwd,
    input: "This is -.",
  });
  const files = ["z.log", "-", join("docs", "B.MD"), ...many];
  expect(parseSegments(stdout).map(({ file, text }) => [file, text])).toEqual(
    files.map((file) => [file, `This is ${file}.`]),
  );
  expect(status).toBe(0);
});

test("each bad input is one line, the rest go on, and the status says so", async () => {
  const cwd = folderOf({
    "a.md": "Owls.",
    "empty.md": "",
    "paper.md": "%PDF-1.7\n",
    "art/x.svg": "",
    "wide.md": "🦩",
    "z.md": "Ink.",
  });
  const inputs = ["a.md", "gone.md", "empty.md", "paper.md", "art", "wide.md", "z.md"];
  const { status, stdout, stderr } = await runCli([...SPLIT, "--json", "--max-chars", "1", ...inputs], {
    cwd,
  });

  expect(
    parseSegments(stdout)
      .map(({ text }) => text)
      .join(""),
  ).toBe("Owls.Ink.");
  expect(stderr.trimEnd().split("\n")).toEqual([
    "seamline: gone.md: no such file or directory",
    expect.stringMatching(/^seamline: paper.md: is a PDF/),
    expect.stringMatching(/^seamline: art: has no .md/),
    expect.stringMatching(/^seamline: wide.md: .*--max-chars/),
  ]);
  expect(status).toBe(1);
});

test("--encoding reads a legacy file", async () => {
  const input = Buffer.from("\x93Caf\xe9\x94 \x805", "latin1");
  const { stdout } = await runCli([...SPLIT, "--json", "--encoding", "windows-1252"], { input });
  expect(parseSegments(stdout)[0].text).toBe("“Café” €5");
});

test.each([
  ["--max-tokens 0", "for --max-tokens, received 0"],
  ["--max-tokens many", "'--max-tokens <n>' argument 'many'"],
  ["--max-chars 10 --overlap 10", "for --overlap, received 10"],
  ["--level page", "for --level, received 'page'"],
  ["--threads 0", "for --threads, received 0"],
  ["--device tpu", "for --device"],
  ["--model simpel", "for --model"],
  ["--encoding klingon", "'--encoding <name>' argument 'klingon'"],
  ["--max-token 5", "Did you mean --max-tokens?"],
])("%s is one line that names the flag", async (flags, message) => {
  const { status, stdout, stderr } = await runCli([...SPLIT, POST, POST, ...flags.split(" ")]);
  expect(stderr).toMatch(/^seamline: .+\n$/);
  expect(stderr).toContain(message);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
});

describe("while its input is still open", () => {
  async function startedSplit() {
    const cli = startCli([...SPLIT, "--json"]);
    cli.child.stdin.write(SECTION.repeat(500));
    await once(cli.child.stdout, "data");
    return cli;
  }

  test("it prints segments, and loses none", async () => {
    const { child, ended } = await startedSplit();
    child.stdin.end(SECTION);
    expect(parseSegments((await ended).stdout).map(({ text }) => text)).toEqual(Array(501).fill(SECTION));
  });

  test("a closed pipe ends it quietly", async () => {
    const { child, ended } = await startedSplit();
    child.stdout.destroy();
    child.stdin.write(SECTION.repeat(500));
    expect(await ended).toMatchObject({ status: 0, stderr: "" });
  });

  test("Ctrl-C ends it quietly", async () => {
    const { child, ended } = await startedSplit();
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ signal: "SIGINT", stderr: "" });
  });

  test("it stops reading when its reader does", async () => {
    const { child, ended } = await startedSplit();
    child.stdout.pause();
    const batch = SECTION.repeat(1000);
    const accepts = () =>
      new Promise((resolve) => {
        child.stdin.write(batch, () => resolve(true));
        setTimeout(resolve, 1000, false).unref();
      });
    let batches = 0;
    while (batches < 100 && (await accepts())) batches++;
    child.stdout.destroy();
    await ended;
    expect(batches).toBeLessThan(100);
  });
});
