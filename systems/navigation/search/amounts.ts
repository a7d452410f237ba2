import { ScarpError } from '../../../engine/errors.js';

export function checkAmount(name: string, amount: number): number {
  if (typeof amount === 'number' && amount >= 0) return amount;
  throw new ScarpError('bad-usage', `${name} must be a number of at least 0, not ${amount}.`);
}
