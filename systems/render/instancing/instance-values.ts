import { lent } from '../lent.js';

const { INSTANCE, INSTANCE_VALUES, ScarpError, instanceCount } = lent;

export function checkValues(instances: Float32Array, { length }: Float32Array): void {
  const wanted = INSTANCE_VALUES * instanceCount(instances);
  if (length === 0 || length === wanted) return;
  const rule = `${INSTANCE_VALUES} numbers for each instance`;
  throw new ScarpError('bad-input', `InstancedMesh.values must hold ${rule}: ${wanted}, not ${length}.`);
}

/** Each instance, followed by its values, or by zeros. */
export function interleave(instances: Float32Array, values: Float32Array, into?: Float32Array): Float32Array {
  const count = instanceCount(instances);
  const both = into ?? new Float32Array(count * (INSTANCE.stride + INSTANCE_VALUES));
  for (let index = 0, to = 0; index < count; index++) {
    for (let part = 0; part < INSTANCE.stride; part++) both[to++] = instances[index * INSTANCE.stride + part];
    for (let part = 0; part < INSTANCE_VALUES; part++) both[to++] = values[index * INSTANCE_VALUES + part] ?? 0;
  }
  return both;
}
