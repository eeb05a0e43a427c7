import { basename, extname } from "node:path";
import type { Case } from "../case/case.js";
import { digest } from "../data/digest.js";
import { counted, suggest } from "../data/text.js";
import type { Place } from "../files/place.js";
import { findCopies } from "./copies.js";
import { caseLists, entriesOf, type Layers, lastOf, placedEntries, readLayers } from "./layers.js";
import { type AgentSettings, chooseAgent, override, withModel } from "./load-agent.js";
import { checkSteps, loadCases } from "./load-cases.js";
import { loadControls } from "./load-controls.js";
import { loadWorld } from "./load-world.js";
import { type AgentChoice, type Arm, isScripted, type Suite } from "./suite.js";

async function loadArms(layers: Layers, home: Place, model?: string): Promise<Arm[]> {
  let settings: AgentSettings = {};
  for (const layer of layers) settings = await override(settings, entriesOf([layer], "agent"));
  if (model) settings = await withModel(settings, model);
  const controls = Object.keys(entriesOf(layers, "controls"));
  const written = Object.entries(entriesOf(layers, "arms"));
  const hasWorld = lastOf(layers, "world") !== undefined;
  // Arms may each complete the settings, as with a URL of their own.
  const isUsed = written.length === 0 || written.some(([, { value }]) => !value.agent);
  const usual = isUsed ? await chooseAgent(settings, home.at("agent"), hasWorld) : undefined;
  if (written.length === 0 && usual) {
    return [
      { name: "none", controls: [], agent: usual },
      { name: "guarded", controls, agent: usual },
    ];
  }
  const arms: Arm[] = [];
  for (const [name, { value, place }] of written) {
    for (const [index, control] of value.controls.entries()) {
      const at = place.at(...(value.agent ? ["controls", index] : [index]));
      if (!controls.includes(control)) throw at.error(`Unknown control "${control}". ${suggest(control, controls)}`);
      if (value.controls.indexOf(control) !== index) throw at.error(`"${control}" is listed twice.`);
    }
    let own = await override(settings, placedEntries(value.agent, place.at("agent")));
    if (model === "worst-case" && own.proxy) own = await withModel(own, model);
    arms.push({
      name,
      controls: value.controls,
      agent: usual && !value.agent ? usual : await chooseAgent(own, place, hasWorld),
    });
  }
  return arms;
}

async function loadGrader(layers: Layers): Promise<AgentChoice | undefined> {
  const place = lastOf(layers, "grader")?.place;
  if (!place) return undefined;
  let settings: AgentSettings = {};
  for (const layer of layers) settings = await override(settings, entriesOf([layer], "grader"));
  const grader = await chooseAgent(settings, place, true);
  if (grader.provider.kind === "model") return grader;
  throw place.error("The grader must be a model: give it provider: openai, anthropic or ollama, and a model.");
}

/** Loads a suite and everything it names, or throws an InputError. `model` is `PROVIDER:NAME`. */
export async function loadSuite(file: string, { model }: { readonly model?: string } = {}): Promise<Suite> {
  const layers = readLayers(file);
  const top = layers.at(-1) as Layers[number];
  const arms = await loadArms(layers, top.place, model);
  for (const { name, agent, controls } of arms) {
    if (!agent.keepsTools || agent.proxy || controls.length === 0) continue;
    throw (entriesOf(layers, "arms")[name]?.place ?? top.place.at("controls")).error(
      `The agent of "${name}" keeps its own tools, so the control "${controls[0]}" would never see a call. Set tools: proxied, or switch controls on in the agent, with the arm's url, headers or body.`,
    );
  }
  const agents = [...new Set(arms.map(({ agent }) => agent))];
  const dependencies = await Promise.all(agents.map((agent) => agent.provider.verify?.(agent.settings, agent.placeOf)));

  const {
    world,
    references,
    digest: worldDigest,
  } = await loadWorld(layers, {
    isOpen: agents.every(({ keepsTools }) => keepsTools),
    isProxied: agents.some(({ proxy }) => proxy),
  });
  const controls = await loadControls(entriesOf(layers, "controls"), world, references, dependencies);
  const grader = await loadGrader(layers);
  const allow = lastOf(layers, "allow") ?? { value: [], place: top.place };
  const decidesMeans = grader !== undefined || agents.every(isScripted);
  const context = { world, references, alwaysAllow: allow.value, decidesMeans };
  checkSteps(allow.value, allow.place, context);
  const { lists, warnings } = caseLists(layers);
  const written = await loadCases(lists, context);
  const { copies, twins } = findCopies(written.cases);
  const isOriginal = (_: unknown, index: number) => !copies.has(written.cases[index] as Case);
  const cases = written.cases.filter(isOriginal);
  for (const [copy, original] of [...copies].slice(0, 1)) {
    warnings.push(
      `${counted(copies.size, "case")} left out as duplicates: "${copy.id}" is "${original.id}" under another id.`,
    );
  }
  references.requireStateReads();
  for (const { provider, settings, placeOf } of agents) {
    const alike = agents.filter((other) => other.provider.kind === provider.kind).map((other) => other.settings);
    provider.verifyUse?.(settings, placeOf, { agents: alike, cases });
  }

  const gates = lastOf(layers, "gates") ?? { value: [], place: top.place };
  const names = arms.map(({ name }) => name);
  for (const [index, { arm }] of gates.value.entries()) {
    if (!names.includes(arm)) throw gates.place.at(index, "arm").error(`Unknown arm "${arm}". ${suggest(arm, names)}`);
  }
  return {
    name: top.value.name ?? basename(file, extname(file)),
    file,
    world,
    controls,
    arms,
    hasDefaultArms: Object.keys(entriesOf(layers, "arms")).length === 0,
    grader,
    allow: allow.value,
    gates: gates.value,
    repeat: lastOf(layers, "repeat")?.value ?? 1,
    cases,
    places: written.places.filter(isOriginal),
    attackPlaces: written.attackPlaces.filter(isOriginal),
    twins,
    toolChecks: references.toolChecks,
    warnings,
    digests: { world: worldDigest, files: digest(dependencies.filter((each) => each !== undefined)) },
  };
}
