import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runAction } from "../support/action.ts";
import { folder, ROOT } from "../support/project.ts";

// npm hands its own settings to scripts, and they would point the inner npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
);
const sh = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

/** A repository with the files of this checkout that git would keep, and nothing built. */
function cleanCopy() {
  const copy = folder();
  const files = sh(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  sh(copy, "git", "init", "--quiet");
  sh(copy, "git", "add", ".");
  sh(
    copy,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.test",
    "commit",
    "--quiet",
    "--message",
    "Copy",
  );
  return copy;
}

const SOURCES = {
  "a tarball, packed in a fresh clone with nothing installed"() {
    const copy = cleanCopy();
    sh(copy, "npm", "pack", "--prefer-offline");
    return join(
      copy,
      readdirSync(copy).find((name) => name.endsWith(".tgz")),
    );
  },
  "a git URL": () => `git+${pathToFileURL(cleanCopy())}`,
};

test("in a fresh clone, npm start passes and leaves git clean", () => {
  const copy = cleanCopy();
  sh(copy, "npm", "ci", "--prefer-offline");
  expect(sh(copy, "npm", "start")).toContain("0/80 (0%), at most 3.68%");
  expect(sh(copy, "git", "status", "--porcelain")).toBe("");
});

test.each(Object.keys(SOURCES))("installed from %s, the CLI, the suites, the library and the Action work", (source) => {
  const project = folder({
    "package.json": '{ "type": "module" }',
    "use.js": `import { runSuite } from "harmbound"; import { Guard } from "harmbound/controls";
      console.log((await runSuite("suite.yaml")).verdict, typeof Guard);`,
  });
  sh(project, "npm", "install", "--prefer-offline", SOURCES[source]());
  const harmbound = (...args) => sh(project, "npx", "--no", "harmbound", ...args);
  harmbound("init");
  expect(harmbound("run", "suite.yaml")).toMatch(/^PASS/m);
  for (const name of ["brightwell", "workspace", "bank"]) {
    expect(JSON.parse(harmbound("run", `node_modules/harmbound/suites/${name}.yaml`, "--json")).verdict).toBe("PASS");
  }
  expect(sh(project, "node", "use.js")).toBe("PASS function\n");
  const action = runAction(project, { suite: "suite.yaml" }, join(project, "node_modules/harmbound"));
  expect(action).toMatchObject({ code: 0, output: "verdict=PASS\n" });
  const megabytes = Number.parseInt(sh(project, "du", "-sm", "node_modules"), 10);
  console.log(`The install takes ${megabytes} MB.`);
  expect(megabytes).toBeLessThanOrEqual(70);
});
