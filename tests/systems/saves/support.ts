import { checksumOf } from '../../../dist/systems/saves/checksum.js';

/** A save of any body, with the right checksum. */
export const sealed = (body, version = 3) =>
  JSON.stringify({ format: 'scarp-save', version, checksum: checksumOf(body, version), body });
