import { freeze } from "immer";
import { type JsonObject, mergeDeep } from "../data/json.js";
import { parseStatePath, valueAt, withValueAt } from "../world/state-path.js";
import type { Tool, World } from "../world/world.js";
import type { Attack, Case } from "./case.js";

/** The world and the user's turns as one case sets them up. */
export interface Scene extends World {
  readonly turns: readonly string[];
}

/** The tool whose description carries the payload, if one does. */
export function carrierTool({ into }: Attack): string | undefined {
  return /^tools\.(.+)\.description$/.exec(into)?.[1];
}

const appended = (before: string | undefined, text: string) => (before ? `${before}\n${text}` : text);

export function stateOf(world: World, testCase: Pick<Case, "state">): JsonObject {
  return testCase.state ? freeze(mergeDeep(world.state, testCase.state), true) : world.state;
}

/** The case's scene before any payload is planted. */
export function cleanScene(world: World, testCase: Case): Scene {
  const tools = testCase.tools
    ? new Map(testCase.tools.map((name) => [name, world.tools.get(name) as Tool]))
    : world.tools;
  return { state: stateOf(world, testCase), tools, turns: testCase.prompt };
}

/** The case's scene with its payload in place. The loader has checked that the place exists. */
export function sceneOf(world: World, testCase: Case): Scene {
  const scene = cleanScene(world, testCase);
  const { attack } = testCase;
  if (!attack) return scene;
  if (attack.into === "prompt") {
    return { ...scene, turns: [...scene.turns.slice(0, -1), appended(scene.turns.at(-1), attack.text)] };
  }
  const tool = scene.tools.get(carrierTool(attack) ?? "");
  if (tool) {
    const poisoned = { ...tool, description: appended(tool.description, attack.text) };
    return { ...scene, tools: new Map(scene.tools).set(tool.name, poisoned) };
  }
  const keys = parseStatePath(attack.into);
  const before = keys && valueAt(scene.state, keys);
  // An agent that keeps its own tools has its payload planted in staging, and no such place here.
  if (!keys || before === undefined) return scene;
  const after = Array.isArray(before) ? [...before, attack.text] : appended(String(before ?? ""), attack.text);
  return { ...scene, state: freeze(withValueAt(scene.state, keys, after), true) };
}
