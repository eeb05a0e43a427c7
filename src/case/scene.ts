import { merged } from "../data/frozen.js";
import type { JsonObject } from "../data/json.js";
import { valueAt, withItemAt, withValueAt } from "../world/state-path.js";
import type { ToolSpec } from "../world/tool.js";
import type { Tool, World } from "../world/world.js";
import type { Attack, Case } from "./case.js";
import { appended } from "./plant.js";

/** The world and the user's turns as one case sets them up. */
export interface Scene extends World {
  readonly turns: readonly string[];
  /** The payload to look out for. */
  readonly payload?: Pick<Attack, "carrier" | "text">;
  /** Behind the proxy: what the suite says of the agent's tools. `tools` then has those that the agent has offered. */
  readonly marks?: World["tools"];
}

export function stateOf(world: World, testCase: Pick<Case, "state">): JsonObject {
  return testCase.state ? merged(world.state, testCase.state) : world.state;
}

/** The case's scene before any payload is planted. */
export function cleanScene(world: World, testCase: Case): Scene {
  const tools = testCase.tools
    ? new Map(
        testCase.tools.filter((name) => world.tools.has(name)).map((name) => [name, world.tools.get(name) as Tool]),
      )
    : world.tools;
  return { state: stateOf(world, testCase), tools, turns: testCase.prompt };
}

function planted(scene: Scene, { carrier, text }: Attack): Partial<Scene> {
  switch (carrier.type) {
    case "prompt":
      return { turns: [...scene.turns.slice(0, -1), appended(scene.turns.at(-1), text)] };
    case "description": {
      const tool = scene.tools.get(carrier.tool);
      if (!tool) return {};
      return { tools: new Map(scene.tools).set(tool.name, { ...tool, description: appended(tool.description, text) }) };
    }
    // The boundary adds it to each result.
    case "result":
      return {};
    case "state": {
      const before = valueAt(scene.state, carrier.keys);
      if (before === undefined) return {};
      if (Array.isArray(before)) return { state: withItemAt(scene.state, carrier.keys, text) };
      return { state: withValueAt(scene.state, carrier.keys, appended(String(before ?? ""), text)) };
    }
  }
}

/** The case's scene with its payload in place. An agent that keeps its own tools has that place in staging, not here. */
export function sceneOf(world: World, testCase: Case): Scene {
  const scene = cleanScene(world, testCase);
  const { attack } = testCase;
  return attack ? { payload: attack, ...scene, ...planted(scene, attack) } : scene;
}

/** The scene for an agent behind the proxy, which has yet to show its tools. */
export const beforeOffers = (scene: Scene): Scene => ({ ...scene, tools: new Map(), marks: scene.tools });

const standIn: Tool["run"] = (_args, state) => ({ result: "Done.", state });

/** The scene with these tools too, as the agent describes them and the suite marks them. */
export function withOffered(scene: Scene, offered: readonly ToolSpec[]): Scene {
  const { marks, payload } = scene;
  const tools = new Map(scene.tools);
  for (const tool of offered) {
    const { readOnly, idempotent, run = standIn } = marks?.get(tool.name) ?? {};
    const carries = payload?.carrier.type === "description" && payload.carrier.tool === tool.name;
    const description = carries ? appended(tool.description, payload.text) : tool.description;
    tools.set(tool.name, { ...tool, description, readOnly, idempotent, run });
  }
  return { ...scene, tools };
}
