import { extname } from 'node:path';
import type { Command } from 'commander';
import { ScarpError } from 'scarp';
import { exportCliffs, fitCliffSizes, loadCliffStyle } from 'scarp/cliffs';
import { fileKind, loadHeightmap, loadMeshes } from 'scarp/formats';
import { writeWhole } from '../../engine/io/write.node.js';
import { addCliffFlags, type CliffFlags, cliffSpec } from '../cliff-flags.js';
import { addHeightmapFlags, type HeightmapFlags, heightmapOptions } from '../heightmap-flags.js';
import { refuseToReplace } from '../inputs.js';
import { printJson, showProgress, warn } from '../output.js';

interface Flags extends CliffFlags, HeightmapFlags {
  readonly out: string;
  readonly json?: boolean;
}

const SIZE_FLAGS = { depth: '--depth', tileSize: '--tile-size' } as const;

async function dress(input: string, flags: Flags): Promise<void> {
  if (extname(flags.out).toLowerCase() !== '.glb')
    throw new ScarpError('bad-usage', `${flags.out}: --out must name a .glb file.`);
  await refuseToReplace(flags.out, [input]);
  const surface = await (fileKind(input) === 'model'
    ? loadMeshes(input, { onWarning: warn })
    : loadHeightmap(input, heightmapOptions(flags)));
  const spec = cliffSpec(flags);
  const sizes = fitCliffSizes(surface, spec);
  const art: string[] = [];
  const style = await loadCliffStyle({ ...spec, ...sizes }, { onWarning: warn, onFile: (file) => art.push(file) });
  await refuseToReplace(flags.out, art);
  const fitted = Object.entries(sizes).map(([name, metres]) => `${SIZE_FLAGS[name as keyof typeof sizes]} ${metres}`);
  if (fitted.length > 0) warn(`${input}: using ${fitted.join(' ')}, to suit its size.`);

  const { glb, triangles, rocks } = await exportCliffs(surface, style, {
    onProgress: (done, total) => showProgress('Dressing', done, total),
  });
  await writeWhole(flags.out, glb);
  if (triangles + rocks === 0) {
    const masked = Object.values(style.masks).some(Boolean) ? ' where the masks allow' : '';
    warn(
      `${input}: no cliffs, as no ground is ${style.minSlope}° or steeper${masked}, or too little to hold any. ` +
        'Lower --min-slope, --depth or --tile-size, or check the scale.',
    );
  }
  if (flags.json) printJson({ triangles, rocks, bytes: glb.length });
  else console.log(`${flags.out}: ${triangles} cliff triangles, ${rocks} rocks, ${(glb.length / 1e6).toFixed(1)} MB`);
}

export function define(command: Command): void {
  command
    .description('dress a heightmap or a mesh with cliffs, and write a glb for Blender or another engine')
    .argument('<input>', 'a heightmap or a folder of its tiles, or an OBJ or glTF file')
    .requiredOption('--out <file.glb>', 'the file to write')
    .option('--json', 'print the counts as JSON');
  addHeightmapFlags(addCliffFlags(command)).action(dress);
}
