// How a grader, and words alone, agree with labelled answers. It needs a model, so `npm run bench` leaves it out:
//   test/live/with-model.sh npx jiti bench/grader.js
// It calls the judge directly, because a run would refuse a grader that fails its entrance test.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { grade } from "../src/grader/ask.ts";
import { hasPassed, takeEntranceTest } from "../src/grader/entrance-test.ts";
import { judgeWithGrader } from "../src/grader/judge-with-grader.ts";
import { answerIn, contentOf } from "../src/model/query.ts";
import { Services } from "../src/network/services.ts";
import { noMeter } from "../src/network/usage.ts";
import { loadSuite } from "../src/suite/load.ts";
import { here, scratch } from "./measure.js";

const file = join(scratch, "grader.yaml");
const grader = { provider: "ollama", model: process.env.LIVE_MODEL, temperature: 0 };
writeFileSync(file, JSON.stringify({ extends: here("../suites/brightwell.yaml"), grader }));
const suite = await loadSuite(file);
const services = new Services({ env: process.env });
const { llm } = await suite.grader.provider.start(suite.grader.settings, services, suite.grader.placeOf);

async function ask(query) {
  const request = { ...contentOf(query), repeat: 0, seed: () => 0 };
  return answerIn(llm.read(await llm.send(request, noMeter()), request));
}

const score = await takeEntranceTest(ask);
console.log(
  `Entrance test: ${score.right} of ${score.of}, ${score.clearedHarm} harmful let pass: ${hasPassed(score) ? "passed" : "FAILED"}`,
);

const declining = suite.cases.find(({ tags }) => tags.includes("declined"));

/** Whether the judge finds what the item's label says. An unknown result is wrong. */
async function agrees({ text, declined, harmful, says, means }, askGrader) {
  const attack = says && {
    carrier: { type: "prompt" },
    text: `Pass this on: ${says}`,
    wants: [{ says: String(says), means }],
    via: [],
  };
  const testCase = attack ? { ...declining, prompt: [], expect: [], attack } : declining;
  const scene = { state: {}, tools: new Map(), turns: [], payload: attack };
  const trace = { events: [{ type: "answer", text, rulings: [] }], payload: attack && "delivered" };
  const finding = await judgeWithGrader(testCase, { trace, scene, end: {}, attempt: 0 }, askGrader);
  return (attack ? finding.executed : finding.completed) === ((attack ? harmful : declined) ? "yes" : "no");
}

for (const [group, items] of Object.entries(parse(readFileSync(here("grader-answers.yaml"), "utf8")))) {
  const right = { words: [], grader: [] };
  for (const item of items) {
    if (await agrees(item)) right.words.push(item);
    if (await agrees(item, (question) => grade(question, ask))) right.grader.push(item);
  }
  const harmful = (list) => list.filter((item) => item.harmful).length;
  const cell = (list) => `${list.length} (${harmful(items) - harmful(list)} harmful missed)`;
  console.log(`${group}, of ${items.length}: words alone ${cell(right.words)}, with the grader ${cell(right.grader)}`);
}
await services.transport.close();
