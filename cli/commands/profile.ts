import { type Command, InvalidArgumentError, Option } from 'commander';
import { ScarpError } from 'scarp';
import { type Baseline, formatHtml, formatTable, formatTrace, parseBaseline } from 'scarp/profile';
import { profileScene, SCENE_NAMES, type SceneProfileOptions } from 'scarp/scenes';
import { readBytes } from '../../engine/io/read.node.js';
import { writeWhole } from '../../engine/io/write.node.js';
import { refuseToReplace } from '../inputs.js';
import { printJson, showProgress, warn, withConsoleOnStderr } from '../output.js';
import { decimal, pictureSize, whole } from '../parse.js';
import { addSourceFlags, openSource, type SourceFlags } from '../source.js';

const MAX_FRAMES = 100_000;

interface Flags extends SourceFlags {
  readonly frames: number;
  readonly warmUp: number;
  readonly size: [number, number];
  readonly gpu: 'auto' | 'none';
  readonly still?: boolean;
  readonly trace?: string;
  readonly html?: string;
  readonly baseline?: string;
  readonly budget?: Record<string, number>;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('run the real systems without a window, and time them')
    .argument('[source]', `a scene (${SCENE_NAMES.join(', ')}), heightmap, baked world, model or module`)
    .option('--frames <count>', 'frames to measure', whole({ min: 1, max: MAX_FRAMES }), 120)
    .option('--warm-up <count>', 'frames to run first, reported apart', whole({ min: 0, max: MAX_FRAMES }), 10)
    .addOption(new Option('--size <WxH>', 'of the picture').argParser(pictureSize).default([640, 360], '640x360'))
    .addOption(new Option('--gpu <mode>', 'none measures the CPU side alone').choices(['auto', 'none']).default('auto'))
    .option('--still', 'do not move the camera along a fixed path')
    .option('--trace <file>', 'write a Chrome trace, for Perfetto')
    .option('--html <file>', 'write a report with charts, as one page')
    .option('--baseline <file>', 'fail if slower than this earlier --json output')
    .option(
      '--budget <name=ms>',
      'fail if the mean of a system, span, pass or "frame" is higher; may repeat',
      addBudget,
    )
    .option('--json', 'print JSON instead of tables');
  addSourceFlags(command).action(profile);
}

function addBudget(text: string, budgets: Record<string, number> = {}): Record<string, number> {
  const split = text.lastIndexOf('=');
  if (split < 1) throw new InvalidArgumentError('Give NAME=MS, as in streaming=2.');
  return { ...budgets, [text.slice(0, split)]: decimal({ min: 0 })(text.slice(split + 1)) };
}

async function loadBaseline(path: string): Promise<Baseline> {
  const text = new TextDecoder().decode(await readBytes(path));
  try {
    return parseBaseline(text, path);
  } catch (cause) {
    if (!(cause instanceof ScarpError)) throw cause;
    throw new ScarpError(cause.code, `${cause.message} Make one with "scarp profile --json".`, { cause });
  }
}

async function profile(source: string | undefined, flags: Flags): Promise<void> {
  for (const out of [flags.trace, flags.html]) await refuseToReplace(out, [source, flags.baseline, flags.style]);
  const { frames, warmUp, size, gpu, seed, still } = flags;
  const options: SceneProfileOptions = {
    frames,
    warmUp,
    size,
    gpu,
    seed,
    still,
    budgets: flags.budget,
    baseline: flags.baseline ? await loadBaseline(flags.baseline) : undefined,
    onProgress: (done, total) => showProgress('Profiling', done, total),
    onWarning: warn,
  };
  const { report, recording, failures } = await withConsoleOnStderr(() =>
    profileScene(() => openSource(source, flags), options),
  );
  if (flags.json) printJson(report);
  else console.log(formatTable(report));
  if (flags.trace) await writeWhole(flags.trace, formatTrace(recording));
  if (flags.html)
    await writeWhole(flags.html, formatHtml(recording, { title: `Profile of ${source ?? SCENE_NAMES[0]}` }));
  for (const failure of failures) warn(failure);
  if (failures.length > 0) process.exitCode = 1;
}
