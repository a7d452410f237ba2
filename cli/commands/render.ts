import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  type App,
  Camera,
  createApp,
  FogVolume,
  lookAt,
  ScarpError,
  Sky,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { encodePfm, encodePng, fileKind } from 'scarp/formats';
import {
  autoExposure,
  captureFrame,
  finishFrames,
  LocalExposure,
  QUALITIES,
  type Quality,
  RenderSettings,
  rendering,
  settleScene,
  VIEWS,
  type ViewName,
} from 'scarp/render';
import { writeWhole } from '../../engine/io/write.node.js';
import { refuseToReplace } from '../inputs.js';
import { printJson, showProgress } from '../output.js';
import { decimal, numbersIn, pictureSize, whole } from '../parse.js';
import { addSourceFlags, openSource, type SourceFlags } from '../source.js';

/** The first frames compile shaders, so they are not timed. */
const WARM_UP_FRAMES = 3;

/** What `--off` takes, and the setting that each stands for. */
const SWITCHES = {
  'screen-space': { screenSpace: false },
  probes: { probes: false },
  sky: { sky: false },
  'world-rays': { worldRays: false },
  bounce: { bouncedLight: false },
  shadows: { shadows: false },
  occlusion: { ambientOcclusion: false },
  antialias: { antialias: false },
  bloom: { bloom: 0 },
  fog: { fog: 0 },
} as const;

interface RenderFlags extends SourceFlags {
  readonly out: string;
  readonly size: [number, number];
  readonly frames: number;
  readonly sky?: Vec3 | string;
  readonly camera?: { readonly eye: Vec3; readonly target: Vec3 };
  readonly view?: ViewName;
  readonly quality?: Quality;
  readonly renderScale?: number;
  readonly exposure?: number;
  readonly fullResolutionRays?: boolean;
  readonly off?: (keyof typeof SWITCHES)[];
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('draw a scene to a file, without a window')
    .argument('[source]', 'a built-in scene, a heightmap, a baked world, a model or a module')
    .requiredOption('--out <file>', '.png as on screen, or .pfm for linear radiance without fog or bloom', outputFile)
    .addOption(new Option('--size <WxH>', 'in pixels').argParser(pictureSize).default([1280, 720], '1280x720'))
    .option('--frames <count>', 'frames to draw, of which the last is kept', whole({ min: 1 }), 16)
    .option(
      '--sky <R,G,B|file>',
      'a uniform sky of this linear radiance, or a panorama such as a .hdr or .exr file',
      sky,
    )
    .option('--camera <X,Y,Z,TX,TY,TZ>', 'where the camera is, and what it looks at', camera)
    .addOption(new Option('--view <name>', 'show one layer alone').choices(VIEWS))
    .addOption(new Option('--quality <preset>').choices(QUALITIES))
    .option('--render-scale <factor>', 'shade at this multiple of the size', decimal({ min: 0.1, max: 2 }))
    .option(
      '--exposure <factor>',
      "multiplies radiance before the tone map. Without it, a model's is automatic",
      decimal({ above: 0 }),
    )
    .option('--full-resolution-rays', 'one reflection ray for each pixel, instead of one for four')
    .addOption(new Option('--off <features...>', 'switch tiers or effects off').choices(Object.keys(SWITCHES)))
    .option('--json', 'print one JSON value');
  addSourceFlags(command).action(render);
}

async function render(source: string | undefined, flags: RenderFlags): Promise<void> {
  const { out, size, frames } = flags;
  const linear = /\.pfm$/i.test(out);
  await refuseToReplace(out, [source, flags.sky, flags.map, flags.mask, flags.include, flags.exclude]);
  const scene = await openSource(source, flags);
  // A glTF's lights may be in any range, where Scarp's own scenes and a game's have chosen their exposure.
  const adapts = !linear && flags.exposure === undefined && fileKind(source ?? '') === 'model';
  const plugins = [rendering({ size, draw: 'none' }), ...(adapts ? [autoExposure()] : []), ...scene.plugins()];
  const app = await createApp({ plugins });
  try {
    await scene.setup(app);
    applyFlags(app.world, flags, linear);
    await settleScene(app);
    if (adapts) await app.advance(0);
    const frameMs = await drawFrames(app, frames);
    await writeWhole(out, linear ? encodePfm(await captureFrame(app, { linear })) : encodePng(await captureFrame(app)));
    const { adapter, counters } = app.profiler;
    if (flags.json) printJson({ frameMs, adapter, drawCalls: counters.get('drawCalls') });
    else console.log(`${out}: ${size.join('x')}, ${frameMs.toFixed(1)} ms a frame on ${adapter?.name}`);
  } finally {
    await app.dispose();
  }
}

/** Flags override what the scene chose. */
function applyFlags(world: World, flags: RenderFlags, linear: boolean): void {
  const { view, quality, renderScale, exposure, fullResolutionRays, off = [] } = flags;
  const given = Object.entries({ view, quality, renderScale, exposure, fullResolutionRays, draw: 'all' });
  const switched = linear ? [...off, 'bloom' as const, 'fog' as const] : off;
  Object.assign(
    world.resource(RenderSettings),
    Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    ...switched.map((name) => SWITCHES[name]),
  );
  if (linear && world.hasResource(LocalExposure)) world.resource(LocalExposure).strength = 0;
  if (switched.includes('fog')) for (const entity of world.query(FogVolume)) world.remove(entity, FogVolume);
  if (flags.sky !== undefined) {
    for (const entity of world.query(Sky)) world.remove(entity, Sky);
    world.spawn(Sky(typeof flags.sky === 'string' ? { image: flags.sky } : { color: flags.sky }));
  }
  const cameras = world.query(Camera).filter((entity) => world.get(entity, Camera).active);
  if (flags.camera) {
    const { eye, target } = flags.camera;
    const lens = cameras.length > 0 ? world.get(cameras[0], Camera) : {};
    // A new entity, because the scene's own may have a parent or a controller.
    for (const entity of cameras) world.set(entity, Camera, { active: false });
    world.spawn(Transform({ position: eye, rotation: lookAt(eye, target) }), Camera(lens));
  } else if (cameras.length === 0) {
    throw new ScarpError('bad-input', 'The scene has no active Camera. Spawn one, or give --camera.');
  }
}

/** Returns the median milliseconds of a frame. */
async function drawFrames(app: App, frames: number): Promise<number> {
  const times: number[] = [];
  for (let frame = 0; frame < frames; frame++) {
    const startMs = performance.now();
    await app.advance();
    await finishFrames(app);
    times.push(performance.now() - startMs);
    showProgress('Drawing', frame + 1, frames);
  }
  const counted = times.slice(Math.min(WARM_UP_FRAMES, frames - 1)).sort((a, b) => a - b);
  return counted[counted.length >> 1];
}

function outputFile(text: string): string {
  if (/\.(png|pfm)$/i.test(text)) return text;
  throw new InvalidArgumentError('Give a name that ends in .png or .pfm.');
}

function sky(text: string): Vec3 | string {
  if (/\.[a-z]\w*$|[/\\]/i.test(text)) return text;
  const [r, g, b, ...rest] = numbersIn(text);
  if (rest.length === 0 && [r, g, b].every((part) => Number.isFinite(part) && part >= 0)) return [r, g, b];
  throw new InvalidArgumentError('Give three numbers of at least 0, as in 0.25,0.5,1, or a .hdr or .exr file.');
}

function camera(text: string): RenderFlags['camera'] {
  const numbers = numbersIn(text);
  const [x, y, z, toX, toY, toZ] = numbers;
  const apart = Math.hypot(toX - x, toY - y, toZ - z);
  if (numbers.length === 6 && Number.isFinite(apart) && apart > 0) return { eye: [x, y, z], target: [toX, toY, toZ] };
  throw new InvalidArgumentError('Give two different points, the eye and its target, as in 0,2,10,0,0,0.');
}
