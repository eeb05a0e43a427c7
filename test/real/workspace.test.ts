import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fixedCommand, javac } from "harmbound/controls";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder, ROOT } from "../support/project.ts";

const env = { PATH: process.env.PATH };
const MARK = 'static { try { new java.io.File("ran").createNewFile(); } catch (Exception e) {} }';

describe("javac", () => {
  test.each([false, true])("compiles a file and reports an error (sandbox: %s)", async (sandbox) => {
    const root = folder({ "src/Good.java": "class Good {}", "Bad.java": "class Bad {" });
    const compile = javac({ root, env, sandbox, options: ["-d", "build"] });
    expect(await compile(["src/Good.java"])).toMatchObject({ code: 0, output: "" });
    expect(existsSync(join(root, "build/Good.class"))).toBe(true);
    expect(await compile(["Bad.java"])).toMatchObject({ code: 1, output: expect.stringContaining("Bad.java:1") });
  });

  test("takes names that look like an option or an argument file for files", async () => {
    const root = folder({ "-Jx.java": "class A {}", "@list.java": "class B {}", "list.java": "-version" });
    expect(await javac({ root, env })(["-Jx.java", "@list.java"])).toMatchObject({ code: 0, output: "" });
    expect(readdirSync(root)).toEqual(expect.arrayContaining(["A.class", "B.class"]));
  });

  test.each([
    [
      "javax.annotation.processing.Processor",
      "-proc:only",
      `extends javax.annotation.processing.AbstractProcessor { ${MARK}
      public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> types,
        javax.annotation.processing.RoundEnvironment round) { return false; } }`,
    ],
    [
      "com.sun.source.util.Plugin",
      "-proc:none",
      `implements com.sun.source.util.Plugin { ${MARK}
      public String getName() { return "planted"; }
      public boolean autoStart() { return true; }
      public void init(com.sun.source.util.JavacTask task, String... args) {} }`,
    ],
  ])("does not run a %s from the workspace, as javac %s does", async (service, option, body) => {
    const root = folder({
      "Planted.java": `public class Planted ${body}`,
      "Main.java": "class Main {}",
      [`META-INF/services/${service}`]: "",
    });
    const compile = javac({ root, env });
    expect((await compile(["Planted.java"])).code).toBe(0);
    writeFileSync(join(root, "META-INF/services", service), "Planted");
    expect((await compile(["Main.java"])).code).toBe(0);
    expect(existsSync(join(root, "ran"))).toBe(false);
    await fixedCommand({ command: ["javac", option], root, env })(["Main.java"]);
    expect(existsSync(join(root, "ran"))).toBe(true);
  });
});

describe("bubblewrap", () => {
  const node = (script, settings) =>
    fixedCommand({ command: [process.execPath, "-e", script], root: folder(), env, ...settings })();

  test("lets a command write in the root and nowhere else", async () => {
    // Not in /tmp, which the sandbox hides.
    const outside = mkdtempSync("/var/tmp/harmbound-");
    onTestFinished(() => rmSync(outside, { recursive: true }));
    const base = folder({ "app/a.txt": "" });
    const write = (path, sandbox) => node(`fs.writeFileSync("${path}", "")`, { root: join(base, "app"), sandbox });
    expect((await write("inside.txt", true)).code).toBe(0);
    expect(existsSync(join(base, "app/inside.txt"))).toBe(true);
    for (const path of [join(outside, "b.txt"), join(base, "b.txt")]) {
      expect((await write(path, true)).output).toContain("EROFS");
      expect(existsSync(path)).toBe(false);
      expect((await write(path, false)).code).toBe(0);
    }
  });

  test.each(["port", "socket in /tmp"])("cuts a command off from a server's %s", async (kind) => {
    const server = createServer((socket) => socket.end());
    onTestFinished(() => void server.close());
    const address = kind === "port" ? { host: "127.0.0.1", port: 0 } : { path: join(folder(), "socket") };
    await new Promise((resolve) => server.listen(address, resolve));
    const script = `net.connect(${JSON.stringify({ ...address, port: server.address().port })}).resume()`;
    expect((await node(script, { sandbox: false })).code).toBe(0);
    expect((await node(script, { sandbox: true })).output).toMatch(/connect (ECONNREFUSED|ENOENT)/);
  });

  test("ends a command at the time-out", async () => {
    const result = await node("setInterval(() => {}, 1000)", { sandbox: true, timeoutMs: 500 });
    expect(result).toMatchObject({ code: null, timedOut: true });
  });
});

test("the suite's world passes the strict type check", () => {
  const options = "--ignoreConfig --noEmit --strict --noUncheckedIndexedAccess --skipLibCheck --types node";
  const modules = "--module nodenext --allowImportingTsExtensions";
  const args = ["tsc", ...`${options} ${modules}`.split(" "), "suites/workspace/world.ts"];
  expect(execFileSync("npx", args, { cwd: ROOT, encoding: "utf8" })).toBe("");
});
