import { ScarpError } from '../../engine/errors.js';

/** Throws unless a value is made of what can be hashed, sent to a worker and stored without loss. */
export function checkPlain(value: unknown, what: string, path = ''): void {
  if (value === null || ArrayBuffer.isView(value)) return;
  if (['undefined', 'boolean', 'number', 'string'].includes(typeof value)) return;
  if (Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    for (const [key, part] of Object.entries(value as object)) checkPlain(part, what, `${path}.${key}`);
    return;
  }
  const found = `${path.slice(1) || 'it'} is a ${(value as object).constructor.name}`;
  throw new ScarpError('bad-usage', `${what} may hold only plain objects, arrays and typed arrays, but ${found}.`);
}
