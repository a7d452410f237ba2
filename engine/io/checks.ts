import { is } from '../check/is.js';

/** Where a file is. */
export const isLocation = is.where('a path or a URL', (value) => typeof value === 'string' || value instanceof URL);

/** What cancels a call. */
export const isSignal = is.where('an AbortSignal', (value) => 'aborted' in Object(value));
