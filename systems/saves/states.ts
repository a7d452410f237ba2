// The form that each system's state has in a save. A load checks it first, so that no system can fail halfway.
import * as v from 'valibot';
import { badSave } from './envelope.js';

const number = v.union([v.number(), v.nan()]);
const handle = v.nullable(v.object({ entity: v.number(), alive: v.boolean() }));
const party = v.union([handle, v.strictTuple([number, number, number]), v.picklist(['ground', 'any'])]);
const side = v.pipe(v.number(), v.integer(), v.minValue(2));

function liesWithin(steps: Int32Array, samples: number): boolean {
  let index = 0;
  return steps.every((step) => {
    index += step;
    return index >= 0 && index < samples;
  });
}

const groundEdits = v.pipe(
  v.object({
    terrain: v.object({
      width: side,
      height: side,
      cellSize: v.tuple([number, number]),
      probes: v.instance(Float32Array),
    }),
    heights: v.object({ steps: v.instance(Int32Array), values: v.instance(Float32Array) }),
    paint: v.object({ steps: v.instance(Int32Array), values: v.instance(Uint8Array) }),
  }),
  v.check(({ terrain, heights, paint }) =>
    [heights, paint].every(
      ({ steps, values }) => steps.length === values.length && liesWithin(steps, terrain.width * terrain.height),
    ),
  ),
);

const SCHEMAS = new Map<string, v.GenericSchema>([
  ['ground', v.array(groundEdits)],
  ['touches', v.array(v.tuple([party, party, v.boolean()]))],
  ['trips', v.array(v.tupleWithRest([handle], number))],
]);

export function checkStates(states: ReadonlyMap<string, unknown>): void {
  for (const [name, schema] of SCHEMAS) {
    if (states.has(name) && !v.is(schema, states.get(name))) throw badSave(`it is damaged in states.${name}.`);
  }
}
