import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expectJobDone, JOB_ARGUMENTS } from "./support/job";
import { Project } from "./support/project";
import { copyOfCheckout } from "./support/tarball";

test("an install from a git URL builds this CPU's variant alone, and runs", () => {
  const repository = copyOfCheckout();
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  const git = (...args: string[]) =>
    repository.run("git", [...settings.flatMap((one) => ["-c", one]), ...args]);
  git("init");
  git("add", ".");
  git("commit", "-m", "Add everything");

  const project = new Project();
  project.write("package.json", "{}");
  project.npm("install", "--prefer-offline", `git+${pathToFileURL(repository.folder)}`);

  expectJobDone(project.seamline(JOB_ARGUMENTS));
  const built = readdirSync(project.path("node_modules/seamline/build/Release"));
  expect(built.filter((file) => file.includes("ggml-cpu"))).toHaveLength(1);
});
