import { digest } from "../data/digest.js";
import { frozen } from "../data/frozen.js";
import { isObject, type JsonObject, mapValues, mergeDeep, toJson } from "../data/json.js";
import { compile } from "../expression/expression.js";
import { type Place, type Placed, placeOf } from "../files/place.js";
import { besideFile, importModule, readText } from "../files/read.js";
import { validate } from "../files/validate.js";
import { readYaml } from "../files/yaml.js";
import { expressionTool } from "../world/expression-tool.js";
import { functionTool } from "../world/function-tool.js";
import { type ToolSettings, worldSchema } from "../world/schema.js";
import type { Tool } from "../world/world.js";
import { type Layers, placedEntries } from "./layers.js";
import { type Openness, References } from "./references.js";

async function readWorld(written: string | JsonObject, place: Place): Promise<Placed<unknown> & { code?: string }> {
  if (typeof written !== "string") return { value: written, place };
  const file = besideFile(place, written);
  if (!/\.[cm]?[jt]s$/.test(file)) return readYaml(file, place);
  const code = readText(file, place);
  return { code, value: await importModule(file, place), place: placeOf(file) };
}

function behaviourOf(
  name: string,
  { value: settings, place }: Placed<ToolSettings>,
  references: References,
): Tool["run"] {
  if (!/^[\w.-]{1,128}$/.test(name)) throw place.error("A tool's name may hold only letters, digits, _, . and -.");
  if (settings.readOnly && settings.changes.length > 0) throw place.error(`${name} is readOnly, but has changes.`);
  for (const optional of settings.optional) references.requireArgument(optional, [name], place.at("optional"));
  if (settings.run) {
    const hasBoth = settings.returns || settings.changes.length > 0 || settings.refuses.length > 0;
    if (hasBoth) throw place.error(`${name} has run, so it cannot also have returns, changes or refuses.`);
    return functionTool(settings.run, settings.readOnly);
  }
  return expressionTool(name, settings, (source, path, use) => {
    let used: ReturnType<typeof use> | undefined;
    references.requireExpressions(
      () => {
        used = use(compile(source));
        return [compile(source)];
      },
      [name],
      place.at(...path),
    );
    return used as ReturnType<typeof use>;
  });
}

/** The worlds of all layers as one: state is merged, and tools are replaced by name. */
export async function loadWorld(layers: Layers, openness: Openness) {
  let state: JsonObject = {};
  const written: Record<string, Placed<ToolSettings>> = {};
  const code: unknown[] = [];
  for (const layer of layers) {
    if (layer.value.world === undefined) continue;
    const source = await readWorld(layer.value.world, layer.place.at("world"));
    if (isObject(source.value) && Array.isArray(source.value.tools)) {
      throw source.place
        .at("tools")
        .error(
          '"tools" is a map by name. To convert a list from an API, save it as a file, and run: harmbound init DIR --from-tools FILE',
        );
    }
    const world = validate(worldSchema, source.value, source.place);
    state = mergeDeep(state, toJson(world.state) as JsonObject);
    Object.assign(written, placedEntries(world.tools, source.place.at("tools")));
    code.push(source.code);
  }
  const settings = mapValues(written, ({ value }) => value);
  const specs = mapValues(settings, ({ description = "", parameters, optional, readOnly, idempotent }, name) => ({
    name,
    description,
    parameters: parameters as Record<string, JsonObject>,
    optional,
    readOnly,
    idempotent,
  }));
  for (const [name, { value, place }] of Object.entries(written)) {
    if (!value.description && !openness.isOpen)
      throw place.error(`"description" is missing. ${name} needs one, unless the agent keeps its own tools.`);
  }
  const references = new References(new Map(Object.entries(specs)), openness, JSON.stringify(settings) + code.join());
  for (const [name, { place }] of Object.entries(written)) references.requireTool(name, place, true);
  references.addState(state);
  const tools = mapValues(specs, (spec, name) => ({
    ...spec,
    run: behaviourOf(name, written[name] as Placed<ToolSettings>, references),
  }));
  const world = { state: frozen(state), tools: new Map<string, Tool>(Object.entries(tools)) };
  return { world, references, digest: digest([state, settings, code.filter(Boolean)]) };
}
