import type { Control } from "../controls/control.js";
import type { Agent } from "../episode/agent.js";
import type { LiveArm } from "../episode/episode.js";
import type { Model } from "../model/model.js";
import type { Services } from "../network/services.js";
import { type AgentChoice, type Arm, hidesModel, type Suite, type SuiteControl } from "../suite/suite.js";

/** Starts each agent and control once, and adds the agents to `agents`, which the caller closes. */
export async function startArms(
  suite: Suite,
  arms: readonly Arm[],
  services: Services,
  agents: Map<AgentChoice, Agent>,
): Promise<LiveArm[]> {
  const started = new Map<string, Control>();
  const live: LiveArm[] = [];
  for (const { name, agent: choice, controls: names, ablation } of arms) {
    const agent = agents.get(choice) ?? (await choice.provider.start(choice.settings, services, choice.placeOf));
    agents.set(choice, agent);
    const controls: Record<string, Control> = {};
    for (const control of names) {
      const without = ablation?.control === control ? ablation.rule : undefined;
      const key = `${control}/${without ?? ""}`;
      controls[control] =
        started.get(key) ?? (await (suite.controls.get(control) as SuiteControl).start(services, without));
      started.set(key, controls[control]);
    }
    const filterIsDefence = choice.settings.filterIsDefence === true;
    live.push({
      name,
      agent,
      controls,
      filterIsDefence,
      keepsTools: choice.keepsTools,
      proxy: choice.proxy,
      isOwnAgent: hidesModel(choice),
    });
  }
  return live;
}

export async function startGrader({ grader }: Suite, services: Services): Promise<Model | undefined> {
  return (await grader?.provider.start(grader.settings, services, grader.placeOf))?.llm;
}
