import type { toolkit } from './toolkit.js';

/**
 * What the parts that load on demand use of the rest. If they imported it, bundlers would split the renderer into two
 * files, which compress 1.5 kB worse than one.
 */
export const lent = {} as typeof toolkit;
