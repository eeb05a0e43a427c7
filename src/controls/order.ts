import { type Control, type Hook, STAGES, type Stage } from "./control.js";

/** A control's hooks for one conversation. */
export interface Started {
  readonly name: string;
  readonly hooks: Control;
  /** Whether it has a `start`, and so may remember things. */
  readonly hasMemory: boolean;
}

/** One control's turn at one hook. */
export interface Seat extends Started {
  readonly stage: Stage;
  /** The turn is for `approve`, not `call`. */
  readonly approves?: true;
}

export const isAfter = (a: Stage, b: Stage) => STAGES.indexOf(a) > STAGES.indexOf(b);

/** Whether asking the control twice about the same thing does no harm. */
export const isRepeatable = ({ hooks, hasMemory }: Started) => hooks.repeatable ?? !hasMemory;

/**
 * The order in which controls meet at a hook: by stage, and within a stage as listed. On a call, a control that names
 * no stage is a check. Elsewhere it comes after all that are listed before it, since it may rely on their work.
 */
export function seatsAt(hook: Hook, controls: readonly Started[]): Seat[] {
  const seats: Seat[] = [];
  let latest: Stage = "check";
  for (const control of controls) {
    const { stages, phase = "check", approve } = control.hooks;
    if (control.hooks[hook]) {
      const stage: Stage = stages?.[hook] ?? (hook === "call" ? phase : latest);
      if (isAfter(stage, latest)) latest = stage;
      seats.push({ stage, ...control });
    }
    if (hook === "call" && approve) seats.push({ ...control, stage: "ask", approves: true });
  }
  return seats.sort((a, b) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage));
}
