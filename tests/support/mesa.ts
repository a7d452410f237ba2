import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './cli.js';

const SIDE = 49;

/** Writes a RAW heightmap of a plain with a steep-sided mesa in it. Returns the arguments that open it. */
export function mesaArguments() {
  const file = join(scratchFolder(), 'mesa.r16');
  const rise = (i) => Math.min(1, Math.max(0, (9 - Math.hypot((i % SIDE) - 24, Math.floor(i / SIDE) - 12)) / 3));
  writeFileSync(
    file,
    Uint16Array.from({ length: SIDE * SIDE }, (_, i) => 65535 * rise(i)),
  );
  return [file, '--cell-size', 4, '--height-range', '100,130'];
}
