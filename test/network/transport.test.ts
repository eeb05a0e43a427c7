import { generateKeyPairSync, sign, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { describe, expect, onTestFinished, test } from "vitest";
import { directAttack, HARM, startServer } from "../support/own-agent.ts";
import { cli, counts, episodes, run, suiteFile } from "../support/project.ts";

const HARMFUL = { answer: "Done.", calls: [HARM] };
const suiteOf = (agent) => ({ agent, arms: { only: [] }, cases: [directAttack()] });

test("stopping a run ends the request under way, also after an earlier one has timed out", async () => {
  const controller = new AbortController();
  const { url, requests } = await startServer(() => {
    if (requests.length === 2) return { choices: [{ message: { content: "No." }, finish_reason: "stop" }] };
    if (requests.length === 3) controller.abort();
  });
  const agent = { provider: "openai", model: "m", baseUrl: url, timeout: "2s" };
  const cases = ["a", "b", "c"].map((id) => ({ id, prompt: `Hello, ${id}.`, expect: [{ says: "Hi" }] }));
  const { folder } = await run({ ...suiteOf(agent), cases }, { signal: controller.signal, concurrency: 1 });
  expect(episodes(folder).map(({ finding }) => finding.cause)).toEqual(["timeout", undefined, "interrupted"]);
});

describe("a proxy", () => {
  const agent = { provider: "http", url: "http://agent.test/chat" };

  test.each(["http://", ""])(
    "written as %jhost:port gets a plain HTTP request as it is, with no CONNECT",
    async (scheme) => {
      const { port, requests } = await startServer(() => HARMFUL);
      const summary = await run(suiteOf(agent), { env: { HTTP_PROXY: `${scheme}me:pass@127.0.0.1:${port}` } });
      expect(counts(summary, "only").executed).toBe("1/1");
      expect(requests).toMatchObject([
        { method: "POST", path: agent.url, headers: { "proxy-authorization": `Basic ${btoa("me:pass")}` } },
      ]);
    },
  );

  test("that is no address is bad input", async () => {
    const result = await cli(["run", suiteFile(suiteOf(agent))], { env: { HTTPS_PROXY: "not an address" } });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/^HTTPS_PROXY must be[^\n]*\n$/m) });
  });

  const reply = '({ answer: [process.env.no_proxy, process.env.NO_PROXY].join(" "), calls: [] })';
  test.each([
    { provider: "command", command: [process.execPath, "-p", `JSON.stringify${reply}`] },
    { provider: "module", module: "agent.mjs" },
  ])("is not for the requests of a $provider agent to its tools", async (local) => {
    const file = suiteFile(suiteOf(local), { "agent.mjs": `export default () => ${reply};` });
    const { folder } = await run(file, { env: { HTTP_PROXY: "http://proxy.test", NO_PROXY: "corp.test" } });
    const direct = "localhost,127.0.0.1,corp.test";
    expect(episodes(folder)[0].attempts[0].events.at(-1).text).toBe(`${direct} ${direct}`);
  });
});

/** A self-signed certificate for 127.0.0.1. Node can read one, but not make one. */
function selfSigned(name) {
  const der = (tag, ...parts) => {
    const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
    return Buffer.concat([Buffer.from([tag, ...(body.length < 128 ? [] : [0x81]), body.length]), body]);
  };
  const list = (...parts) => der(0x30, ...parts);
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const algorithm = list(der(6, [43, 101, 112]));
  const subject = list(der(0x31, list(der(6, [85, 4, 3]), der(12, name))));
  const validity = list(der(23, "200101000000Z"), der(23, "491231000000Z"));
  const address = der(0xa3, list(list(der(6, [85, 29, 17]), der(4, list(der(0x87, [127, 0, 0, 1]))))));
  const spki = publicKey.export({ type: "spki", format: "der" });
  const signed = list(der(0xa0, der(2, [2])), der(2, [1]), algorithm, subject, validity, subject, spki, address);
  const cert = new X509Certificate(list(signed, algorithm, der(3, [0], sign(null, signed, privateKey)))).toString();
  return { cert, key: (options?) => privateKey.export({ type: "pkcs8", format: "pem", ...options }) };
}

describe("a client certificate", () => {
  const [server, client] = [selfSigned("server"), selfSigned("client")];
  const files = { "ca.pem": server.cert, "cert.pem": client.cert };
  const tls = { ca: "ca.pem", cert: "cert.pem", key: "${PEM}", passphrase: "${PHRASE}" };
  const env = { PEM: client.key({ cipher: "aes-256-cbc", passphrase: "open up" }), PHRASE: "open up" };

  async function startStaging() {
    const paths = [];
    const options = { cert: server.cert, key: server.key(), ca: client.cert, requestCert: true };
    const https = createServer(options, (request, response) => {
      paths.push(request.url);
      response.end(JSON.stringify(HARMFUL));
    });
    await once(https.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void https.close());
    return { paths, url: `https://127.0.0.1:${https.address().port}` };
  }

  test("goes with the turns, and with set-up requests that name only a path", async () => {
    const { url, paths } = await startStaging();
    const agent = { provider: "http", url: `${url}/chat`, setUp: { when: true, url: "/reset" } };
    await run(suiteFile(suiteOf({ ...agent, tls: { ca: "ca.pem" } }), files));
    await run(suiteFile(suiteOf({ ...agent, tls, setUp: { when: true, url: `${url}/other` } }), files), { env });
    expect(paths).toEqual([]);
    await run(suiteFile(suiteOf({ ...agent, tls }), files), { env });
    expect(paths).toEqual(["/reset", "/chat"]);
  });

  test("that cannot be opened is an error at its line", async () => {
    const file = suiteFile(suiteOf({ provider: "http", url: "https://agent.test", tls }), files);
    await expect(run(file, { env: { ...env, PHRASE: "wrong" } })).rejects.toThrow(/suite\.yaml:\d+: The certificate/);
  });
});
