import type { Check } from '../check/check.js';
import { is } from '../check/is.js';

/** Where a file is. */
export const isLocation = is.where('a path or a URL', (value) => typeof value === 'string' || value instanceof URL);

/** What cancels a call. */
export const isSignal = is.where('an AbortSignal', (value) => 'aborted' in Object(value));

/** A loader's options. An index passes for none, so that `locations.map(loadModel)` works. */
export const orIndex = (options: Check): Check => ({ ...is.anyOf(options, is.integer()), expects: options.expects });
