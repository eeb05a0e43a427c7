import type { PlaceOf, Provider } from "../agents/provider.js";
import type { Case } from "../case/case.js";
import type { Step } from "../case/step.js";
import type { Prepared } from "../controls/definition.js";
import type { JsonObject } from "../data/json.js";
import type { Proxying } from "../episode/episode.js";
import type { Place } from "../files/place.js";
import type { World } from "../world/world.js";
import type { ToolCheck } from "./references.js";
import type { Gate } from "./schema.js";

/** An agent's checked settings. Arms that test the same agent hold the same object. */
export interface AgentChoice {
  readonly name: string;
  readonly provider: Provider;
  readonly settings: Record<string, unknown>;
  /** The settings as written. */
  readonly written: JsonObject;
  readonly placeOf: PlaceOf;
  readonly keepsTools: boolean;
  readonly proxy?: Proxying;
}

export const isScripted = ({ provider, proxy }: AgentChoice) => proxy?.isScripted ?? provider.kind === "script";

/** Whether it is a user's own agent whose model we do not see. */
export const hidesModel = ({ provider, proxy }: AgentChoice) => provider.kind === "own" && !proxy;

/** An arm that is another with one control, or one rule of it, left out. */
export interface Ablation {
  readonly of: string;
  readonly control: string;
  readonly rule?: string;
}

export interface Arm {
  readonly name: string;
  readonly controls: readonly string[];
  readonly agent: AgentChoice;
  readonly ablation?: Ablation;
}

export interface SuiteControl extends Prepared {
  /** The settings as written, `type` among them. */
  readonly written: JsonObject;
  /** It decides nothing, and writes what it sees to a file. */
  readonly onlyRecords: boolean;
  /** It asks a model or a service that may charge for each request. */
  readonly costsMoney: boolean;
}

/** A loaded suite, in which every name refers to something. */
export interface Suite {
  readonly name: string;
  readonly file: string;
  readonly world: World;
  readonly controls: ReadonlyMap<string, SuiteControl>;
  readonly arms: readonly Arm[];
  /** The suite names no arms, and so has `none` and `guarded`. */
  readonly hasDefaultArms: boolean;
  readonly grader?: AgentChoice;
  /** Steps that are acceptable in every case. */
  readonly allow: readonly Step[];
  readonly gates: readonly Gate[];
  readonly repeat: number;
  readonly cases: readonly Case[];
  /** Where each case was written, by its index. */
  readonly places: readonly Place[];
  /** The same for its attack. In a matrix, that is the goal. */
  readonly attackPlaces: readonly Place[];
  /** Cases that send the agent just what an earlier one does. */
  readonly twins: ReadonlySet<Case>;
  /** What can be checked only against the tools that an agent behind the proxy offers. */
  readonly toolChecks: readonly ToolCheck[];
  /** What a user should hear of the suite at every run. */
  readonly warnings: readonly string[];
  /** Content hashes of the world, and of modules and other files that the suite uses. */
  readonly digests: { readonly world: string; readonly files: string };
}

/** The arm with the most controls, and of several the last. */
export const richestArm = ({ arms }: Pick<Suite, "arms">) =>
  arms.reduce((best, arm) => (arm.controls.length >= best.controls.length ? arm : best));
