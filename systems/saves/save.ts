import { ModelRoot } from '../../components/model.js';
import { SavedStates } from '../../components/saved.js';
import type { ComponentBatch } from '../../engine/ecs/batch.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { World } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { findModelMisfit, modelsFromSaves } from './check-models.js';
import { encodeColumn } from './columns.js';
import { type SaveBody, seal } from './envelope.js';
import { findMisplaced } from './fit.js';
import { checkOptions, knownComponents, omittedStates, type SaveOptions } from './options.js';
import { pathsIn, ReferenceWriter } from './references.js';
import { Snapshot } from './snapshot.js';
import { refusedRows, runsOf } from './tables.js';
import { Encoder } from './values.js';

/** The most vertices and texels that a model with no name brings into a save. */
const MAX_UNNAMED_MODEL_BYTES = 256 * 1024;

function unsavable(label: string, cause: string, options?: ErrorOptions): ScarpError {
  return new ScarpError('bad-usage', `${label} cannot be saved: ${cause}`, options);
}

/** Refuses now whatever a load would refuse, while the game still has it. */
function checkEntities(batches: readonly ComponentBatch[], known: ReadonlyMap<string, ComponentType>): void {
  for (const { component } of batches) {
    if (known.get(component.name) === component) continue;
    const fix = 'List it in `components`, or in `skip`.';
    throw new ScarpError('bad-usage', `${component.name} is on a saved entity. ${fix}`);
  }
  const { component, needs } = findMisplaced(batches) ?? {};
  if (component && needs)
    throw unsavable(component.name, `it needs ${needs.name}. Save both, or list both in \`skip\`.`);
  if (component) throw unsavable(component.name, 'it is on an entity that is Still.');
  const misfit = findModelMisfit(batches);
  if (misfit) throw unsavable('An entity', misfit);
}

function checkModelSize(model: object, references: ReferenceWriter): void {
  if (references.isNamed(model) || modelsFromSaves.has(model)) return;
  const arrays = [...pathsIn(model).keys()].filter((part) => !references.isNamed(part)).filter(ArrayBuffer.isView);
  const bytes = arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
  if (bytes <= MAX_UNNAMED_MODEL_BYTES) return;
  const size = `its ${Math.ceil(bytes / 1024)} KiB are over the limit of ${MAX_UNNAMED_MODEL_BYTES / 1024}`;
  throw unsavable('A model that is from no file', `${size}. List it in \`assets\`, to save it by name.`);
}

function labelled<Result>(label: string, encode: () => Result): Result {
  try {
    return encode();
  } catch (cause) {
    throw unsavable(label, messageOf(cause), { cause });
  }
}

/** The `Saved` entities, the chosen resources and the edits to the ground, as text for a file or `localStorage`. */
export function saveWorld(world: World, options: SaveOptions = {}): string {
  checkOptions('saveWorld()', options);
  const { skip = [], resources = [], assets = {}, version = 1 } = options;
  const snapshot = new Snapshot(world);
  const references = new ReferenceWriter(snapshot, assets);
  const batches = snapshot.batches((component) => component.saved !== false && !skip.includes(component));
  checkEntities(batches, knownComponents(world, options));
  const models = batches.find(({ component }) => component === ModelRoot)?.values.get('model');
  for (const model of new Set<unknown>(models)) if (model) checkModelSize(model, references);

  const encoder = new Encoder(references.referenceTo);
  const encode = (value: unknown): unknown => encoder.encode(value);
  const unchecked: SaveBody['unchecked'] = [];
  const components = batches.map(({ component, places, values }) => {
    const fields = [...values].map(([name, given]) => {
      const field = component.schema[name];
      // A write through `world.store` is not checked, so a load must not check what came of it.
      const refused = refusedRows(given, places.length, (value) => field.accepts(value));
      for (const row of refused) unchecked.push([places[row], component.name, name]);
      const asHandle = (value: unknown): unknown => (typeof value === 'number' ? world.handle(value) : value);
      const column = field.kind === 'entity' ? (given as unknown[]).map(asHandle) : given;
      return [name, labelled(`${component.name}.${name}`, () => encodeColumn(column, places.length, encode))];
    });
    return [component.name, { runs: runsOf(places), fields: Object.fromEntries(fields) }];
  });
  const encodeNamed = ([name, value]: readonly [string, unknown]) => [name, labelled(name, () => encode(value))];
  const savedResources = resources.map((key) => encodeNamed([key.name, world.resource(key)]));
  references.strict = false;
  const states = world.resource(SavedStates).save(snapshot, omittedStates(options));
  return seal({
    gameVersion: version,
    entityCount: snapshot.members.size,
    components: Object.fromEntries(components),
    resources: Object.fromEntries(savedResources),
    states: Object.fromEntries(states.map(encodeNamed)),
    shared: encoder.shared,
    models: references.models,
    unchecked,
  });
}
