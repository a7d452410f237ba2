import type { Pixels } from '../../assets/geometry/material.js';

/** Node has no decoder of its own. */
export const decodeJpegNatively: ((bytes: Uint8Array, name: string) => Promise<Pixels>) | undefined = undefined;
