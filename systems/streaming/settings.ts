import { type Check, check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { FIRST_RETRY_SECONDS } from '../../engine/io/retry.js';

const MEBIBYTE = 2 ** 20;

/** Every one may be changed while the game runs. */
export interface StreamingSettings {
  /** A chunk is refined while its error would cover more pixels than this. Default: 8. */
  maxErrorPixels: number;
  /** The most that the loaded chunks' geometry may take. Past it, the error is relaxed. Default: 256 MiB. */
  maxResidentBytes: number;
  /** The most that a paged world's heights may take. At least 8 MiB. Default: 64 MiB. */
  maxGroundBytes: number;
  /** Default: 16. */
  maxRequestsInFlight: number;
  /** The most chunks that are asked for, and spawned, in a second. It spreads a teleport over frames. Default: 300. */
  chunksPerSecond: number;
  /** The geometry handed to the renderer in a frame. One larger chunk goes alone. Default: 8 MiB. */
  uploadBytesPerFrame: number;
  /**
   * Empties a chunk's arrays after it is evicted or replaced, which spares a game most full garbage collections. It is
   * for a game that keeps no array of a chunk's `Mesh` or `InstancedMesh`. Default: false.
   */
  freeEvictedChunks: boolean;
  /** How long one level takes to dissolve into another. Default: 0.3. */
  fadeSeconds: number;
  /** Chunks are also loaded for where the camera will be after this long. Default: 1. */
  lookAheadSeconds: number;
  /** A download has failed once nothing has arrived for this long. Default: 20. */
  timeoutSeconds: number;
  /**
   * The wait before the first retry. It doubles five times, to at most 30 s, and a busy host is given 480 times as
   * long. Default: 0.25.
   */
  retrySeconds: number;
}

export const DEFAULT_SETTINGS: Readonly<StreamingSettings> = {
  maxErrorPixels: 8,
  maxResidentBytes: 256 * MEBIBYTE,
  maxGroundBytes: 64 * MEBIBYTE,
  maxRequestsInFlight: 16,
  chunksPerSecond: 300,
  uploadBytesPerFrame: 8 * MEBIBYTE,
  freeEvictedChunks: false,
  fadeSeconds: 0.3,
  lookAheadSeconds: 1,
  timeoutSeconds: 20,
  retrySeconds: FIRST_RETRY_SECONDS,
};

const positive = is.number({ above: 0, max: Infinity });
const seconds = is.number({ min: 0, max: Infinity });

export const SETTING_CHECKS: Readonly<Record<keyof StreamingSettings, Check>> = {
  maxErrorPixels: positive,
  maxResidentBytes: positive,
  maxGroundBytes: is.number({ min: 8 * MEBIBYTE, max: Infinity }),
  maxRequestsInFlight: positive,
  chunksPerSecond: positive,
  uploadBytesPerFrame: positive,
  freeEvictedChunks: is.boolean,
  fadeSeconds: seconds,
  lookAheadSeconds: seconds,
  timeoutSeconds: positive,
  retrySeconds: positive,
};

const SETTINGS = is.object(SETTING_CHECKS, { required: Object.keys(SETTING_CHECKS) as (keyof StreamingSettings)[] });

export function checkSettings(settings: StreamingSettings): void {
  check('Streaming.settings', settings, SETTINGS);
}

export function settingsFrom(options: Partial<StreamingSettings>): StreamingSettings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(given) };
}
