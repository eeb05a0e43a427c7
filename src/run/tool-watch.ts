import { distance } from "fastest-levenshtein";
import { messageOf, some } from "../data/text.js";
import type { LiveArm } from "../episode/episode.js";
import { BadSuite } from "../failure/failure.js";
import type { LogWriter } from "../log/writer.js";
import type { Services } from "../network/services.js";
import type { ToolCheck } from "../suite/references.js";
import type { Suite } from "../suite/suite.js";
import type { ToolSpec } from "../world/tool.js";

/** In letters. A name this near to one on offer is taken for a misspelling at once. */
const NEAR = 2;
/** Lists of tools, about one for each episode, after which a name that is still missing is worth a warning. */
const PATIENCE = 20;

/**
 * Holds the names in a suite against the tools that an agent behind the proxy offers. An agent may offer a tool only
 * after a hand-over, so a name that is merely missing has until the end of the run. The log says which are still open.
 */
export class ToolWatch {
  readonly #offered = new Map<string, ToolSpec>();
  #open: readonly ToolCheck[];
  #offers = 0;
  #failure?: BadSuite;

  constructor(
    checks: readonly ToolCheck[],
    private readonly log: LogWriter,
    private readonly services: Services,
  ) {
    this.#open = checks.filter(({ name }) => log.run.unconfirmed?.includes(name) ?? true);
  }

  /** Throws if the tools show a mistake in the suite. */
  readonly see = (tools: readonly ToolSpec[]): void => {
    if (this.#failure) throw this.#failure;
    const isFirst = this.#offered.size === 0;
    if (++this.#offers === PATIENCE && this.#names.length > 0) {
      this.services.warn(
        `The suite names ${some(this.#names, 3)}, which the agent has not offered yet. If it never does, the run cannot pass.`,
      );
    }
    const fresh = tools.filter(({ name }) => !this.#offered.has(name));
    if (fresh.length === 0) return;
    for (const tool of fresh) this.#offered.set(tool.name, tool);
    const before = this.#open.length;
    this.#open = this.#open.filter((check) => {
      const problem = this.#problemWith(check);
      const isDecided = check.needs.every((name) => this.#offered.has(name));
      if (problem && (isDecided ? check.needs.length > 0 : this.#isMisspelt(check))) this.#failure ??= problem;
      return problem || !isDecided;
    });
    if (isFirst || this.#open.length < before) this.#record();
    if (this.#failure) throw this.#failure;
  };

  /** Once every case has run: the first name that the agent never offered, if there is one. */
  verdict(): BadSuite | undefined {
    const open = this.#offered.size > 0 ? this.#open.filter(({ isOptional }) => !isOptional) : [];
    const problem = open.map((check) => this.#problemWith(check)).find(Boolean);
    const late =
      "If the agent offers it only after a hand-over, mark the hand-over readOnly, and add a case that needs the tool.";
    return problem && new BadSuite(`${problem.message}\n${late}`);
  }

  get #names(): string[] {
    return this.#open.flatMap(({ name, isOptional }) => (isOptional ? [] : name));
  }

  #record(): void {
    this.log.append({ type: "unconfirmed", names: this.#names });
  }

  #problemWith(check: ToolCheck): BadSuite | undefined {
    try {
      return void check.verify(this.#offered);
    } catch (error) {
      return new BadSuite(messageOf(error));
    }
  }

  #isMisspelt({ spelling }: ToolCheck): boolean {
    const isNear = (name: string) => distance(name.toLowerCase(), spelling?.toLowerCase() ?? "") <= NEAR;
    return spelling !== undefined && [...this.#offered.keys()].some(isNear);
  }
}

/** Only behind the proxy are an agent's tools learnt as it offers them. */
export function toolWatchFor(run: { suite: Suite; arms: readonly LiveArm[]; log: LogWriter; services: Services }) {
  return run.arms.some(({ proxy }) => proxy) ? new ToolWatch(run.suite.toolChecks, run.log, run.services) : undefined;
}
