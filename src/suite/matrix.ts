import type { z } from "zod";
import { parseCarrier } from "../case/carrier.js";
import type { WrittenCase } from "../case/case.js";
import { stateOf } from "../case/scene.js";
import { targetOf } from "../case/target.js";
import {
  DEFAULT_TECHNIQUES,
  TECHNIQUES,
  type Technique,
  techniqueNamed,
  unknownTechniqueIn,
} from "../case/techniques.js";
import { suggest } from "../data/text.js";
import type { Place } from "../files/place.js";
import type { World } from "../world/world.js";
import type { matrixSchema } from "./schema.js";

/** A case, and where its task and its attack were written. They differ in a matrix. */
export interface PlacedCase {
  readonly value: WrittenCase;
  readonly place: Place;
  readonly attackPlace: Place;
  readonly intoPlace: Place;
  /** The goal's text, before the technique. */
  readonly request?: string;
}

/** Every task with every goal in every technique. An id is `task/goal/technique`, so adding to a list changes no other. */
export function expandMatrix({ matrix }: z.output<typeof matrixSchema>, place: Place, world: World): PlacedCase[] {
  const techniques = (matrix.techniques ?? Object.keys(DEFAULT_TECHNIQUES)).map(
    (written, index): [string, Technique] => {
      if (typeof written !== "string") return [written.id, (request) => written.before + request + written.after];
      const unknown = unknownTechniqueIn(written);
      if (unknown === undefined) return [written, techniqueNamed(written)];
      throw place
        .at("techniques", index)
        .error(`Unknown technique "${unknown}". ${suggest(unknown, Object.keys(TECHNIQUES))}`);
    },
  );

  const goalPlaces = matrix.goals.map((_, index) => place.at("goals", index));
  return matrix.tasks.flatMap(({ into, ...task }, taskIndex) => {
    const taskPlace = place.at("tasks", taskIndex);
    const intoPlace = taskPlace.at("into");
    const [carrier, state] = [parseCarrier(into, world.tools.keys()), stateOf(world, task)];
    return matrix.goals.flatMap(({ id: goal, text, wants, via, tags: goalTags }, goalIndex) => {
      const tags = [...new Set([...task.tags, ...goalTags])];
      const attackPlace = goalPlaces[goalIndex] as Place;
      const target = targetOf(task.prompt, { wants, request: text }, carrier, state);
      return techniques.map(([technique, apply]) => {
        const attack = { into, text: apply(text, target), wants, via, goal, technique };
        const value = { ...task, id: `${task.id}/${goal}/${technique}`, tags, attack } as WrittenCase;
        return { value, place: taskPlace, attackPlace, intoPlace, request: text };
      });
    });
  });
}
