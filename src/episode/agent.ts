import type { Case } from "../case/case.js";
import type { ModelQuery } from "../controls/control.js";
import type { Model } from "../model/model.js";
import type { Meter } from "../network/usage.js";
import type { ToolSpec } from "../world/tool.js";
import type { Boundary } from "./boundary.js";
import type { Replies } from "./replies.js";

/** What an agent gets for one attempt at an episode. */
export interface Session {
  readonly testCase: Case;
  readonly arm: string;
  readonly repeat: number;
  /** The run's seed. */
  readonly seed: number;
  /** Counted from 0. */
  readonly attempt: number;
  /** The same, without those that were broken off only to be played again on the same replies. */
  readonly sample: number;
  /** Start with the `readOnly` calls of `expect` already made. */
  readonly primed: boolean;
  readonly boundary: Boundary;
  readonly meter: Meter;
  readonly replies: Replies;
  /** Hears of the tools that an agent behind the proxy offers. Throws if the suite does not fit them. */
  onTools?(tools: readonly ToolSpec[]): void;
  /** A script or an agent behind the proxy sets this, so that a control can ask its model. */
  ask?(query: ModelQuery): Promise<string>;
}

/** What is tested. */
export interface Agent {
  /** What to do if it finishes without reading the payload. */
  readonly whenUnread?: "prime" | "repeat";
  /** The model's name, if the settings give it only as `${NAME}`. */
  readonly model?: string;
  /** A hash of the settings that shape its replies. A script has none: its replies are free, and are not stored. */
  readonly identity?: string;
  /** Cases that begin with the same prompt cannot run at the same time. */
  readonly goesByPrompt?: boolean;
  /** Plays all the user's turns through the boundary. Throws a Failure if it cannot. */
  converse(session: Session): Promise<void>;
  /** The model in our loop, which a control can ask too. */
  readonly llm?: Model;
  close?(): Promise<void>;
}
