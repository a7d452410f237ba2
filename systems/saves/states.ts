// The form that each system's state has in a save. A load checks it first, so that no system can fail halfway.
import type { Check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { badSave, whole } from './envelope.js';

const instanceOf = (Type: new () => unknown): Check => is.where(Type.name, (value) => value instanceof Type);
/** An array that starts with these items, and goes on with any number of `rest`. */
const tuple = (items: readonly Check[], rest?: Check): Check =>
  is.where(
    'a tuple',
    (value) =>
      Array.isArray(value) &&
      value.length >= items.length &&
      value.every((item, at) => (items[at] ?? rest)?.accepts(item)),
  );

const number = is.where('a number or NaN', (value) => typeof value === 'number');
const handle = is.anyOf(is.null, whole({ entity: is.number(), alive: is.boolean }));
const party = is.anyOf(handle, tuple([number, number, number], number), is.choice(['ground', 'any']));
const side = is.integer({ min: 2 });

interface GroundEdits extends Record<'heights' | 'paint', { steps: Int32Array; values: ArrayLike<number> }> {
  terrain: { width: number; height: number };
}

function liesWithin(steps: Int32Array, samples: number): boolean {
  let index = 0;
  return steps.every((step) => {
    index += step;
    return index >= 0 && index < samples;
  });
}

const groundParts = whole({
  terrain: whole({ width: side, height: side, cellSize: tuple([number, number]), probes: instanceOf(Float32Array) }),
  heights: whole({ steps: instanceOf(Int32Array), values: instanceOf(Float32Array) }),
  paint: whole({ steps: instanceOf(Int32Array), values: instanceOf(Uint8Array) }),
});

const fitsTerrain = ({ terrain, heights, paint }: GroundEdits): boolean =>
  [heights, paint].every(
    ({ steps, values }) => steps.length === values.length && liesWithin(steps, terrain.width * terrain.height),
  );

const FORMS = new Map<string, Check>([
  [
    'ground',
    tuple(
      [],
      is.where('edits', (edits) => groundParts.accepts(edits) && fitsTerrain(edits as GroundEdits)),
    ),
  ],
  ['touches', tuple([], tuple([party, party, is.boolean]))],
  ['trips', tuple([], tuple([handle], number))],
]);

export function checkStates(states: ReadonlyMap<string, unknown>): void {
  for (const [name, form] of FORMS) {
    if (states.has(name) && !form.accepts(states.get(name))) throw badSave(`it is damaged in states.${name}.`);
  }
}
