import type { z } from "zod";
import type { JsonObject } from "../data/json.js";
import type { Expression } from "../expression/expression.js";
import type { Path, Place } from "../files/place.js";
import type { Services } from "../network/services.js";
import type { ToolSpec } from "../world/tool.js";
import type { World } from "../world/world.js";
import type { Control } from "./control.js";

/** What a suite lends a control's definition, so that a typo is caught at load. Paths start at the control's settings. */
export interface Setup {
  readonly place: Place;
  readonly world: World;
  /** False if the agent keeps its own tools, and the world lists only some of them, or none. */
  readonly knowsTools: boolean;
  /** Runs `verify` on the tools, now or once an agent behind the proxy has offered those that it `needs`. */
  verifyTools(verify: (tools: readonly ToolSpec[]) => void, needs?: readonly string[]): void;
  /** Throws unless the world has this tool. */
  requireTool(name: string, path: Path | Place): void;
  /** Throws unless one of these tools (or, with none named, any tool) has this argument. */
  requireArgument(name: string, tools: readonly string[], path: Path): void;
  /** Throws if `compile` does, or if an expression reads an argument or a part of the state that does not exist. */
  requireExpressions(compile: () => readonly Expression[], tools: readonly string[], path: Path | Place): void;
  /** Runs a module, named relative to the suite file. A resumed run is refused if the module has changed. */
  importModule(file: string, path: Path): Promise<unknown>;
  /** Makes data that was read from another file part of the suite's fingerprint. */
  dependOn(data: JsonObject): void;
}

export interface TestResult {
  readonly name: string;
  readonly place: Place;
  /** What went wrong, naming the rule. Absent if the test passed. */
  readonly failure?: string;
}

/** A control of a suite, checked and ready to start. */
export interface Prepared {
  /** Builds the control for a run. With `without`, that named rule allows everything. */
  start(services: Services, without?: string): Control | Promise<Control>;
  /** The names of its rules, for ablation. */
  readonly rules?: readonly string[];
  /** Runs the unit tests in its settings. */
  test?(services: Services): Promise<TestResult[]>;
}

/** A control type as suites name it: the schema of its settings, and how to make it from them. */
export interface ControlDefinition<Schema extends z.ZodObject = z.ZodObject> {
  readonly schema: Schema;
  prepare(settings: z.output<Schema>, setup: Setup): Prepared | Promise<Prepared>;
}

export function defineControl<Schema extends z.ZodObject>(
  definition: ControlDefinition<Schema>,
): ControlDefinition<Schema> {
  return {
    schema: definition.schema,
    async prepare(settings, setup) {
      const prepared = await definition.prepare(settings, setup);
      // A suite's names are checked at load instead, as a case may offer only some of the tools.
      return { ...prepared, start: async (...given) => ({ ...(await prepared.start(...given)), verify: undefined }) };
    },
  };
}

/** Control types by name. Each is loaded only if a suite uses it. */
export type ControlRegistry = Readonly<Record<string, () => Promise<{ definition: ControlDefinition }>>>;
