import { hash } from '../../../engine/math/hash.js';

const PURPOSES = ['river', 'drainage', 'floor', 'bank', 'bends', 'formations', 'buttes', 'plateau', 'rain'] as const;

/** One seed for each random choice, so that no two landforms share a pattern. */
export type Seeds = Readonly<Record<(typeof PURPOSES)[number], number>>;

export function seedsOf(seed: number): Seeds {
  return Object.fromEntries(PURPOSES.map((purpose, index) => [purpose, hash(seed, index)])) as Seeds;
}
