import { chmodSync, existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fixedCommand, PathRefusal } from "harmbound/controls";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder } from "../support/project.ts";
import { tree } from "../support/workspace.ts";

const node = (script, settings = {}) =>
  fixedCommand({ command: [process.execPath, "-e", script], root: folder(), ...settings });

describe("fixedCommand", () => {
  test("passes each name as one file, whatever a shell or a program would make of it", async () => {
    const names = ["--version", "@list", "a b; echo c", "$(echo d)", "*"];
    const { code, output } = await node("console.log(JSON.stringify(process.argv.slice(1)))")(names);
    expect(code).toBe(0);
    expect(JSON.parse(output)).toEqual(names.map((name) => `./${name}`));
  });

  test("runs in the root, with only the environment that it was given", async () => {
    const { root } = tree();
    const script = "console.log(JSON.stringify([process.cwd(), process.env.GIVEN, process.env.VITEST]))";
    expect(process.env.VITEST).toBeDefined();
    expect(JSON.parse((await node(script, { root, env: { GIVEN: "1" } })()).output)).toEqual([root, "1", null]);
  });

  test.each(["../out/a.txt", "secret.txt"])("does not run on %s, which is outside", async (file) => {
    const { root } = tree();
    await expect(node("fs.writeFileSync('ran', '')", { root })([file])).rejects.toThrow(PathRefusal);
    expect(existsSync(join(root, "ran"))).toBe(false);
  });

  test("gives the exit code and the errors of a command that fails", async () => {
    const result = await node("console.error('no'); process.exit(3)")();
    expect(result).toEqual({ code: 3, output: "no\n", timedOut: false, truncated: false });
  });

  test("keeps only the start of a long output", async () => {
    const result = await node("console.log('x'.repeat(1e6))", { maxOutputBytes: 5 })();
    expect(result).toMatchObject({ code: 0, output: "xxxxx", truncated: true });
  });

  test.each([
    ["at the time-out", "", 5000, { code: null, timedOut: true }],
    ["when the command ends", ".on('message', () => process.exit())", 100_000, { code: 0, timedOut: false }],
  ])("ends the command's children %s", async (_when, ending, timeoutMs, expected) => {
    // The child holds a connection for as long as it lives.
    const server = createServer();
    onTestFinished(() => void server.close());
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const ended = new Promise((resolve) => server.on("connection", (socket) => socket.resume().on("close", resolve)));
    const child = `net.connect(${server.address().port}, '127.0.0.1', () => process.send('ready'))`;
    const start = `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(child)}], { stdio: [0, 1, 2, 'ipc'] })`;
    expect(await node(start + ending, { timeoutMs })()).toMatchObject(expected);
    await ended;
  });

  test.each([".", ""])("does not find a program in the workspace through a PATH of %j", async (PATH) => {
    const root = folder({ planted: "#!/bin/sh\n" });
    chmodSync(join(root, "planted"), 0o755);
    await expect(fixedCommand({ command: ["planted"], root, env: { PATH } })()).rejects.toThrow("could not be started");
  });

  test("does not run at all if bubblewrap is asked for and missing", async () => {
    const root = folder();
    const run = node("fs.writeFileSync('ran', '')", { root, sandbox: true, env: { PATH: folder() } });
    await expect(run()).rejects.toThrow("bwrap could not be started");
    expect(existsSync(join(root, "ran"))).toBe(false);
  });

  test("refuses a misspelt setting", () => {
    expect(() => node("", { sandboxed: true })).toThrow("sandboxed");
  });
});
