import { DEFAULT_PROVIDER, PROVIDERS } from "../agents/registry.js";
import { isObject, type Json, mapValues, mergeDeep, own } from "../data/json.js";
import { suggest } from "../data/text.js";
import { Place, type Placed, placeOf } from "../files/place.js";
import { validate } from "../files/validate.js";
import type { Model } from "../model/model.js";
import type { Services } from "../network/services.js";
import type { AgentChoice } from "./suite.js";

export type AgentSettings = Record<string, Placed<Json>>;

async function providerNamed({ value, place }: Placed<Json>) {
  const load = own(PROVIDERS, String(value));
  if (!load) throw place.error(`Unknown provider "${value}". ${suggest(String(value), Object.keys(PROVIDERS))}`);
  return (await load()).provider;
}

/** What means the same to every provider that has the setting. */
const PORTABLE = new Set(["system", "maxSteps", "temperature", "timeout", "retries", "filterIsDefence"]);

/** Maps merge, so that an arm can set one header or body value without repeating the rest. */
function mergedWith(before: Placed<Json> | undefined, { value, place }: Placed<Json>): Placed<Json> {
  return { value: isObject(before?.value) && isObject(value) ? mergeDeep(before.value, value) : value, place };
}

/** Settings with others on top. A change of provider drops the old one's connection, so that its key goes nowhere else. */
export async function override(base: AgentSettings, changes: AgentSettings): Promise<AgentSettings> {
  const { provider } = changes;
  if (!provider || !base.provider || provider.value === base.provider.value) {
    return { ...base, ...mapValues(changes, (change, key) => mergedWith(own(base, key), change)) };
  }
  const { shape } = (await providerNamed(provider)).schema;
  const kept = Object.entries(base).filter(([key]) => PORTABLE.has(key) && key in shape);
  return { ...Object.fromEntries(kept), ...changes };
}

/** The settings that `--model PROVIDER:NAME` stands for. */
function modelFlag(written: string, flag = "--model"): AgentSettings {
  const place = placeOf(flag);
  const [provider = "", ...name] = written.split(":");
  if (!own(PROVIDERS, provider)) {
    throw place.error(`Write PROVIDER:NAME, such as ollama:qwen3:8b. ${suggest(provider, Object.keys(PROVIDERS))}`);
  }
  return { provider: { value: provider, place }, ...(name.length > 0 && { model: { value: name.join(":"), place } }) };
}

/** The settings with `--model`. Behind the proxy, the script stands in for the agent's model, and the agent stays. */
export function withModel(settings: AgentSettings, model: string): Promise<AgentSettings> {
  const isBehindProxy = settings.proxy && model === DEFAULT_PROVIDER;
  return override(
    settings,
    isBehindProxy
      ? { proxy: { value: { upstream: model }, place: settings.proxy?.place ?? placeOf("--model") } }
      : modelFlag(model),
  );
}

/** Checks an agent's settings against its provider. `home` is where a missing one should be written. */
export async function chooseAgent(settings: AgentSettings, home: Place, hasWorld: boolean): Promise<AgentChoice> {
  const connection = ["model", "baseUrl", "url", "command", "module"].find((key) => settings[key]);
  if (connection && !settings.provider) {
    const providers = Object.keys(PROVIDERS).filter((name) => name !== DEFAULT_PROVIDER);
    throw (settings[connection]?.place ?? home).error(
      `"${connection}" needs a provider, or the scripted agent would run in its place. Add one of: ${providers.join(", ")}.`,
    );
  }
  const named = settings.provider ?? { value: DEFAULT_PROVIDER, place: home };
  const provider = await providerNamed(named);
  const written = mapValues(settings, ({ value }) => value);
  if (settings.proxy && "tools" in provider.schema.shape) written.tools ??= "proxied";
  // With no world, there are no tools that we could supply.
  if (!hasWorld && "tools" in provider.schema.shape) written.tools ??= "own";
  const at = (key: string) => own(settings, key)?.place ?? settings.provider?.place ?? home;
  // The settings may come from several files, so each key finds its own.
  const everywhere = Object.assign(new Place(home.source, home.path), {
    at: (key: string, ...rest: string[]) => at(key).at(...rest),
  });
  const checked = validate(provider.schema, written, everywhere);
  const keepsTools = provider.keepsTools?.(checked) ?? false;
  return {
    name: String(named.value),
    provider,
    settings: checked,
    written,
    placeOf: at,
    keepsTools,
    proxy: provider.proxying?.(checked),
  };
}

/** The model that a flag names as `PROVIDER:NAME`. */
export async function startModel(written: string, flag: string, services: Services): Promise<Model> {
  const { provider, settings, placeOf: at } = await chooseAgent(modelFlag(written, flag), placeOf(flag), true);
  const model = provider.kind === "model" && (await provider.start(settings, services, at)).llm;
  if (!model) throw placeOf(flag).error("Name a model, such as ollama:qwen3:8b.");
  return model;
}
