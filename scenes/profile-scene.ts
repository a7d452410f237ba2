import { type App, check, createApp, is, ScarpError, seededRandom, Viewport } from 'scarp';
import {
  analyse,
  type Baseline,
  findBrokenBudgets,
  findRegressions,
  type ProfileOptions,
  type ProfileReport,
  type Recording,
  record,
} from 'scarp/profile';
import { RenderSettings, rendering, settleScene } from 'scarp/render';
import type { Scene } from './scene.js';
import { addTour } from './tour.js';

/** How `profileScene` runs a scene, and what it holds the result against. */
export interface SceneProfileOptions extends Omit<ProfileOptions, 'load'> {
  /** Of the picture, in pixels. Default: 640 by 360. */
  readonly size?: readonly [width: number, height: number];
  /** `none` measures the CPU side alone, as does `auto` where there is no driver. Default: `auto`. */
  readonly gpu?: 'auto' | 'none';
  /** `Math.random` follows this seed while the profile runs. Default: 1. */
  readonly seed?: number;
  /** Leaves a camera that stands still where it is, instead of moving it along a fixed path. */
  readonly still?: boolean;
  /** The most milliseconds in the mean frame, by the name of a system, span or pass, or `frame` for all systems. */
  readonly budgets?: Readonly<Record<string, number>>;
  /** An earlier report, or what `parseBaseline` read. */
  readonly baseline?: Baseline;
  readonly onWarning?: (message: string) => void;
}

/** What `profileScene` found. */
export interface SceneProfile {
  readonly report: ProfileReport;
  /** For `formatTrace` and `formatHtml`. */
  readonly recording: Recording;
  /** One sentence for each broken budget and each regression. */
  readonly failures: readonly string[];
}

const OPTIONS = is.object<SceneProfileOptions>({
  frames: is.integer({ min: 1 }),
  warmUp: is.integer({ min: 0 }),
  onProgress: is.function,
  size: is.vector(2),
  gpu: is.choice(['auto', 'none']),
  seed: is.integer(),
  still: is.boolean,
  budgets: is.record(is.number({ min: 0, max: Infinity })),
  baseline: is.object({}, { open: true }),
  onWarning: is.function,
});

/** Loads a scene without a window, runs it with a fixed step, seed and camera path, and judges the result. */
export async function profileScene(
  scene: Scene | (() => Scene | Promise<Scene>),
  options: SceneProfileOptions = {},
): Promise<SceneProfile> {
  check('profileScene()', options, OPTIONS);
  const { seed = 1, budgets = {}, baseline, onWarning } = options;
  const recording = await withSeed(seed, async () => run(typeof scene === 'function' ? await scene() : scene, options));
  const report = analyse(recording);
  if (baseline && baseline.adapter?.name !== report.adapter?.name) {
    onWarning?.('The baseline is from another adapter, so GPU passes are not compared, and other times may differ.');
  }
  const failures = [...findBrokenBudgets(report, budgets), ...(baseline ? findRegressions(report, baseline) : [])];
  return { report, recording, failures };
}

async function withSeed<Result>(seed: number, work: () => Promise<Result>): Promise<Result> {
  const { random } = Math;
  Math.random = seededRandom(seed);
  try {
    return await work();
  } finally {
    Math.random = random;
  }
}

/** Draws on a GPU, or else on a device that draws nothing, or else, without the webgpu package, has no renderer. */
async function start(scene: Scene, options: SceneProfileOptions): Promise<App> {
  const { gpu = 'auto', size = [640, 360], onWarning } = options;
  let warning: string | undefined;
  for (const driver of new Set([gpu, 'none'] as const)) {
    try {
      const app = await createApp({ plugins: [rendering({ size, driver, draw: 'none' }), ...scene.plugins()] });
      if (warning) onWarning?.(`Measuring the CPU side alone. ${warning}`);
      return app;
    } catch (error) {
      if (!(error instanceof ScarpError && error.code === 'no-gpu')) throw error;
      warning = error.message;
    }
  }
  onWarning?.(`Measuring without the renderer. ${warning}`);
  const app = await createApp({ plugins: scene.plugins() });
  Object.assign(app.world.resource(Viewport), { width: size[0], height: size[1] });
  return app;
}

async function run(scene: Scene, options: SceneProfileOptions): Promise<Recording> {
  const app = await start(scene, options);
  const draws = app.world.hasResource(RenderSettings);
  async function load(): Promise<void> {
    await scene.setup(app);
    await (draws ? settleScene(app) : app.settle());
    if (!options.still) await addTour(app);
    if (draws) app.world.resource(RenderSettings).draw = 'all';
  }
  try {
    return await record(app, { frames: options.frames, warmUp: options.warmUp, onProgress: options.onProgress, load });
  } finally {
    await app.dispose();
  }
}
