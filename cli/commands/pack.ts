import { type Command, InvalidArgumentError } from 'commander';
import { optimizeModel } from 'scarp/bake';
import { writeWhole } from '../../engine/io/write.node.js';
import { refuseToReplace } from '../inputs.js';
import { printJson, showProgress, warn } from '../output.js';

interface PackFlags {
  readonly out: string;
  readonly keepTextures?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('make a model ready to ship, with meshopt, levels of detail and KTX2')
    .argument('<model>', 'a glTF, glb or OBJ file')
    .requiredOption('--out <file>', 'a .glb', glbFile)
    .option('--keep-textures', 'leave the images as they are, which is much quicker')
    .option('--json', 'print one JSON value')
    .action(pack);
}

async function pack(model: string, { out, keepTextures, json }: PackFlags): Promise<void> {
  await refuseToReplace(out, [model]);
  const onProgress = (done: number, total: number): void => showProgress('Encoding textures', done, total);
  const { bytes, bytesBefore, warnings } = await optimizeModel(model, { keepTextures, onProgress });
  await writeWhole(out, bytes);
  for (const warning of warnings) warn(warning);
  const kilobytes = (count: number): string => `${(count / 1000).toFixed(1)} kB`;
  if (json) printJson({ bytesBefore, bytesAfter: bytes.length });
  else console.log(`${out}: ${kilobytes(bytesBefore)} before, ${kilobytes(bytes.length)} after`);
}

function glbFile(text: string): string {
  if (/\.glb$/i.test(text)) return text;
  throw new InvalidArgumentError('Give a name that ends in .glb.');
}
