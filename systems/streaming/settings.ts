import { ScarpError } from '../../engine/errors.js';
import { FIRST_RETRY_SECONDS } from '../../engine/io/retry.js';

const MEBIBYTE = 2 ** 20;

/** Every one may be changed while the game runs. */
export interface StreamingSettings {
  /** A chunk is refined while its error would cover more pixels than this. Default: 8. */
  maxErrorPixels: number;
  /** The most that the loaded chunks' geometry may take. Past it, the error is relaxed. Default: 256 MiB. */
  maxResidentBytes: number;
  /** Default: 16. */
  maxRequestsInFlight: number;
  /** The geometry handed to the renderer in a frame. One larger chunk goes alone. Default: 8 MiB. */
  uploadBytesPerFrame: number;
  /** How long one level takes to dissolve into another. Default: 0.3. */
  fadeSeconds: number;
  /** Chunks are also loaded for where the camera will be after this long. Default: 1. */
  lookAheadSeconds: number;
  /** A download has failed once nothing has arrived for this long. Default: 20. */
  timeoutSeconds: number;
  /** The wait before the first retry. It doubles each time, and a busy host is given 480 times as long. Default: 0.25. */
  retrySeconds: number;
}

export const DEFAULT_SETTINGS: Readonly<StreamingSettings> = {
  maxErrorPixels: 8,
  maxResidentBytes: 256 * MEBIBYTE,
  maxRequestsInFlight: 16,
  uploadBytesPerFrame: 8 * MEBIBYTE,
  fadeSeconds: 0.3,
  lookAheadSeconds: 1,
  timeoutSeconds: 20,
  retrySeconds: FIRST_RETRY_SECONDS,
};

const NAMES = Object.keys(DEFAULT_SETTINGS) as (keyof StreamingSettings)[];
const MAY_BE_ZERO: readonly string[] = ['fadeSeconds', 'lookAheadSeconds'];

export function checkSettings(settings: StreamingSettings): void {
  for (const name of NAMES) {
    const value = settings[name];
    const mayBeZero = MAY_BE_ZERO.includes(name);
    if (typeof value === 'number' && (value > 0 || (mayBeZero && value === 0))) continue;
    const expected = mayBeZero ? 'of at least 0' : 'above 0';
    throw new ScarpError('bad-usage', `The streaming setting ${name} must be a number ${expected}, not ${value}.`);
  }
}

export function settingsFrom(options: Partial<StreamingSettings>): StreamingSettings {
  const settings = { ...DEFAULT_SETTINGS };
  for (const name of Object.keys(options) as (keyof StreamingSettings)[]) {
    if (!NAMES.includes(name)) {
      throw new ScarpError('bad-usage', `streaming() has no option "${name}". Its settings are: ${NAMES.join(', ')}.`);
    }
    settings[name] = options[name] ?? settings[name];
  }
  checkSettings(settings);
  return settings;
}
