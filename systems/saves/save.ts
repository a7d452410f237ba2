import { ModelRoot } from '../../components/model.js';
import { SavedStates } from '../../components/saved.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { World } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { modelMisfit, modelsFromSaves } from './check-models.js';
import { type SaveBody, seal } from './envelope.js';
import { checkOptions, knownComponents, omittedStates, type SaveOptions } from './options.js';
import { pathsIn, ReferenceWriter } from './references.js';
import { type ComponentValues, Snapshot } from './snapshot.js';
import { Encoder } from './values.js';

/** The most vertices and texels that a model with no name brings into a save. */
const MAX_UNNAMED_MODEL_BYTES = 256 * 1024;

function unsavable(label: string, cause: string, options?: ErrorOptions): ScarpError {
  return new ScarpError('bad-usage', `${label} cannot be saved: ${cause}`, options);
}

/** The `Saved` entities, the chosen resources and the edits to the ground, as text for a file or `localStorage`. */
export function saveWorld(world: World, options: SaveOptions = {}): string {
  checkOptions('saveWorld()', options);
  const { skip = [], resources = [], assets = {}, version = 1 } = options;
  const known = knownComponents(world, options);
  const snapshot = new Snapshot(world);
  const references = new ReferenceWriter(snapshot, assets);
  const encoder = new Encoder(references.referenceTo);
  const unchecked: SaveBody['unchecked'] = [];
  const weighed = new Set<object>();
  const isSaved = (component: ComponentType): boolean => component.saved !== false && !skip.includes(component);

  function encode(label: string, value: unknown): unknown {
    try {
      return encoder.encode(value);
    } catch (cause) {
      throw unsavable(label, messageOf(cause), { cause });
    }
  }

  /** Refuses now whatever a load would refuse, while the game still has it. */
  function check(components: ComponentValues): void {
    for (const component of components.keys()) {
      if (known.get(component.name) !== component) {
        const fix = 'List it in `components`, or in `skip`.';
        throw new ScarpError('bad-usage', `${component.name} is on a saved entity. ${fix}`);
      }
      const lacked = component.requires.find((one) => !components.has(one));
      if (lacked) throw unsavable(component.name, `it needs ${lacked.name}. Save both, or list both in \`skip\`.`);
    }
    const misfit = modelMisfit(components);
    if (misfit) throw unsavable('An entity', misfit);
    const model = components.get(ModelRoot)?.model as object | null | undefined;
    if (!model || references.isNamed(model) || modelsFromSaves.has(model) || weighed.has(model)) return;
    weighed.add(model);
    const arrays = [...pathsIn(model).keys()].filter((part) => !references.isNamed(part)).filter(ArrayBuffer.isView);
    const bytes = arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (bytes <= MAX_UNNAMED_MODEL_BYTES) return;
    const size = `its ${Math.ceil(bytes / 1024)} KiB are over the limit of ${MAX_UNNAMED_MODEL_BYTES / 1024}`;
    throw unsavable('A model that is from no file', `${size}. List it in \`assets\`, to save it by name.`);
  }

  function encodeField(place: number, component: ComponentType, name: string, given: unknown): unknown {
    const field = component.schema[name];
    // A write through `world.store` is not checked, so a load must not check what came of it.
    if (given === undefined || !field.accepts(given)) unchecked.push([place, component.name, name]);
    // A vector in a typed column is a copy of its numbers, so nothing shares it.
    if (field.size && ArrayBuffer.isView(world.columns(component)[name]) && Array.isArray(given)) {
      return given.map((part) => encoder.encode(part));
    }
    const value = field.kind === 'entity' && typeof given === 'number' ? world.handle(given) : given;
    return encode(`${component.name}.${name}`, value);
  }

  const entities = [...snapshot.members].map((entity, place) => {
    const components = new Map([...snapshot.componentsOf(entity)].filter(([component]) => isSaved(component)));
    check(components);
    const encoded = [...components].map(([component, values]) => {
      const fields = Object.entries(values).map(([name, value]) => [name, encodeField(place, component, name, value)]);
      return [component.name, Object.fromEntries(fields)];
    });
    return Object.fromEntries(encoded);
  });
  const savedResources = resources.map((key) => [key.name, encode(key.name, world.resource(key))]);
  references.strict = false;
  const states = world.resource(SavedStates).save(snapshot, omittedStates(options));
  return seal({
    gameVersion: version,
    entities,
    resources: Object.fromEntries(savedResources),
    states: Object.fromEntries(states.map(([name, data]) => [name, encode(name, data)])),
    shared: encoder.shared,
    models: references.models,
    unchecked,
  });
}
