import { defineEvent } from '../../engine/ecs/keys.js';
import type { Region } from '../../engine/math/types.js';

/** Something that a person should know but that stops nothing, such as a heightmap's missing scale. */
export const StreamingWarning = defineEvent<{ readonly message: string }>('StreamingWarning');

/** A chunk did not arrive whole and in time. Its parent stays on screen. */
export const ChunkFailed = defineEvent<{
  readonly region: Region;
  readonly error: Error;
  /** Counts from 1. */
  readonly attempt: number;
  readonly willRetry: boolean;
}>('ChunkFailed');
