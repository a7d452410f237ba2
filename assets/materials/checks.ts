import { ScarpError } from '../../engine/errors.js';

/** The value of an option that runs from 0 to 1. */
export function checkedShare(name: string, value: number): number {
  if (value >= 0 && value <= 1) return value;
  throw new ScarpError('bad-usage', `A material's ${name} must be from 0 to 1, not ${value}.`);
}
