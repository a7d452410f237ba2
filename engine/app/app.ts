import { nextFrame } from '#platform/engine/app/frame-timer';
import { check } from '../check/check.js';
import { is } from '../check/is.js';
import { World } from '../ecs/world.js';
import { messageOf, ScarpError } from '../errors.js';
import { clamp } from '../math/scalar.js';
import { Profiler } from '../profile/profiler.js';
import { Clock, type ClockOptions } from './clock.js';
import { Schedule, type Stage, type System, type SystemOrder } from './schedule.js';

/** A feature that adds its systems and resources to an app. */
export interface Plugin {
  readonly name: string;
  /** Names of plugins that must have been added first. */
  readonly requires?: readonly string[];
  setup(app: App): void | Promise<void>;
}

/** What `app.settle` takes. */
export interface SettleOptions {
  /** Default: 10 minutes. */
  readonly timeoutMs?: number;
}

const PLUGIN = is.object<Plugin>(
  { name: is.string, requires: is.list(is.string), setup: is.function },
  { required: ['name', 'setup'], open: true },
);
const ORDER = is.object<SystemOrder>({ before: is.list(is.string), after: is.list(is.string) });
const SETTLE_OPTIONS = is.object<SettleOptions>({ timeoutMs: is.number({ min: 0, max: Infinity }) });
const SETTLE_POLL_MS = { least: 4, most: 32 };

/** A world, the systems that run on it, and the clock that drives them. Apps share no state. */
export class App {
  readonly world = new World();
  readonly profiler = new Profiler();
  /** While paused, `run` keeps drawing, but game time stands still. `step` and `advance` still move it. */
  paused = false;
  /** The frames that ran to their end, with no system throwing. @experimental */
  completedFrames = 0;
  readonly #clock: Clock;
  readonly #plugins = new Set<string>();
  readonly #allowedMissing = new Set<string>();
  readonly #schedule = new Schedule(this.#plugins);
  readonly #barriers: (() => Promise<unknown> | undefined)[] = [];
  readonly #backgroundWork = new Map<string, { isBusy(): boolean; shareDone(): number }>();
  readonly #cleanUps: (() => unknown)[] = [];
  readonly #context = { world: this.world, dt: 0, realDt: 0, time: 0, alpha: 0, frame: 0, tick: 0 };
  /** Failures of async systems, which come after their frame. */
  readonly #lateFailures: ScarpError[] = [];
  #time = 0;
  #stepping = false;
  #loop: { running: boolean } | undefined;
  #disposal: Promise<void> | undefined;

  constructor(options: ClockOptions = {}) {
    this.#clock = new Clock(options);
  }

  get fixedStep(): number {
    return this.#clock.fixedStep;
  }

  get maxFixedSteps(): number {
    return this.#clock.maxFixedSteps;
  }

  get disposed(): boolean {
    return this.#disposal !== undefined;
  }

  async use(plugin: Plugin): Promise<void> {
    this.#checkAlive();
    if (typeof plugin === 'function') throw new ScarpError('bad-usage', 'Call a plugin to add it, as in streaming().');
    check('A plugin', plugin, PLUGIN);
    if (this.hasPlugin(plugin.name)) throw new ScarpError('bad-usage', `The ${plugin.name} plugin was added twice.`);
    const missing = plugin.requires?.find((name) => !this.hasPlugin(name));
    if (missing) throw new ScarpError('bad-usage', `The ${plugin.name} plugin needs ${missing}(): add it first.`);
    this.#plugins.add(plugin.name);
    this.#schedule.invalidate();
    await plugin.setup(this);
  }

  hasPlugin(name: string): boolean {
    return this.#plugins.has(name);
  }

  /** Lets entities hold components that need the plugin although it is absent, as a server may hold an `Animator`. */
  allowMissingPlugin(name: string): void {
    this.#allowedMissing.add(name);
  }

  /** Returns the function that removes the system. */
  addSystem(stage: Stage, name: string, run: System, order: SystemOrder = {}): () => void {
    check(`The system "${name}"`, run, is.function);
    check('addSystem()', order, ORDER);
    const system = { ...order, stage, name, run };
    this.#schedule.add(system);
    return () => this.#schedule.remove(system);
  }

  /** After each frame of `run`, `advance` and `settle`, the next one waits for the promise that `barrier` returns. */
  addBarrier(barrier: () => Promise<unknown> | undefined): void {
    this.#barriers.push(barrier);
  }

  /** Tells `settle` of work that spans frames, such as loading. `shareDone`, from 0 to 1, is for a loading screen. */
  addBackgroundWork(name: string, isBusy: () => boolean, shareDone: () => number = () => 0): void {
    this.#backgroundWork.set(name, { isBusy, shareDone });
  }

  /** How much is done of each piece of background work that is unfinished. */
  get progress(): Map<string, number> {
    return new Map(this.busy.map((name) => [name, this.#backgroundWork.get(name)?.shareDone() ?? 0]));
  }

  /** The names of the background work that is unfinished. */
  get busy(): string[] {
    return [...this.#backgroundWork].filter(([, { isBusy }]) => isBusy()).map(([name]) => name);
  }

  /** Clean-ups run last first, and are awaited. One that comes after `dispose`, from a slow setup, still runs. */
  onDispose(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
    const cleanUpAgain = (): Promise<void> => this.#cleanUp();
    this.#disposal &&= this.#disposal.then(cleanUpAgain, cleanUpAgain);
  }

  /** Runs one frame now. It waits for nothing, so workers answer only once the caller yields: see `advance`. */
  step(seconds = this.fixedStep): void {
    if (!(seconds >= 0)) throw new ScarpError('bad-usage', `A step must last 0 seconds or more, not ${seconds}.`);
    this.#frame(seconds, seconds);
  }

  /** Runs one frame, waits for the barriers, and lets answers from workers in. */
  async advance(seconds = this.fixedStep): Promise<void> {
    this.step(seconds);
    await this.#passBarriers();
    await pause(0);
  }

  /** Runs frames in which no game time passes, until all background work is done. */
  async settle(options: SettleOptions = {}): Promise<void> {
    check('settle()', options, SETTLE_OPTIONS);
    const { timeoutMs = 600_000 } = options;
    const deadline = performance.now() + timeoutMs;
    await this.advance(0);
    for (let stepMs = 0; this.busy.length > 0; ) {
      if (performance.now() > deadline) {
        throw new ScarpError('limit', `Still busy after ${timeoutMs} ms: ${this.busy.join(', ')}.`);
      }
      // Frames that are costly and change nothing would take a core from the workers that they are waiting for.
      await pause(clamp(2 * stepMs, SETTLE_POLL_MS.least, SETTLE_POLL_MS.most));
      const startMs = performance.now();
      // An async function runs up to its first wait at once, so this times the step alone.
      const frame = this.advance(0);
      stepMs = performance.now() - startMs;
      await frame;
    }
  }

  /** Runs frames in real time. It resolves after `stop` or `dispose`, and rejects if a system throws. */
  async run(): Promise<void> {
    this.#checkAlive();
    if (this.#loop?.running) throw new ScarpError('bad-usage', 'This app is already running.');
    const loop = { running: true };
    this.#loop = loop;
    try {
      let now = await nextFrame();
      for (let last = now; loop.running; now = await nextFrame()) {
        const seconds = (now - last) / 1000;
        last = now;
        this.#frame(this.paused ? 0 : seconds, seconds);
        await this.#passBarriers();
      }
    } finally {
      loop.running = false;
    }
  }

  stop(): void {
    if (this.#loop) this.#loop.running = false;
  }

  /** Stops the app, and frees its workers and GPU objects. */
  dispose(): Promise<void> {
    this.stop();
    // A system may call this, so the clean-ups start once the frame has unwound.
    this.#disposal ??= Promise.resolve().then(() => this.#cleanUp());
    return this.#disposal;
  }

  async #cleanUp(): Promise<void> {
    const errors: unknown[] = [];
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) {
      try {
        await cleanUp();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  async #passBarriers(): Promise<void> {
    if (this.disposed) return;
    try {
      await Promise.all(this.#barriers.map((barrier) => barrier()));
    } catch (error) {
      // Disposal cancels whatever the barriers were waiting for.
      if (!this.disposed) throw error;
    }
  }

  #checkAlive(): void {
    if (this.disposed) throw new ScarpError('bad-usage', 'This app has been disposed.');
  }

  /** It runs as a frame starts, so that a plugin may be added after the entities that need it. */
  #checkPlugins(): void {
    for (const component of this.world.pluginComponents) {
      const { name, plugin = '' } = component;
      if (this.hasPlugin(plugin) || this.#allowedMissing.has(plugin) || this.world.query(component).length === 0)
        continue;
      throw new ScarpError('bad-usage', `Nothing will act on ${name}: add the ${plugin}() plugin.`);
    }
  }

  #frame(gameSeconds: number, realSeconds: number): void {
    this.#checkAlive();
    if (this.#stepping) throw new ScarpError('bad-usage', 'An app cannot be stepped from inside its own frame.');
    if (this.#lateFailures.length > 0) throw this.#lateFailures.splice(0)[0];
    this.#checkPlugins();
    const context = this.#context;
    const dt = this.#clock.cap(gameSeconds);
    const steps = this.#clock.advance(dt);
    this.#time += dt;
    context.realDt = realSeconds;
    context.alpha = this.#clock.alpha;
    this.profiler.frame = context.frame;
    this.#stepping = true;
    try {
      this.#runStage('input', dt, this.#time);
      for (let step = 0; step < steps; step++) {
        this.#runStage('fixed', this.fixedStep, (context.tick + 1) * this.fixedStep);
        context.tick++;
      }
      this.#runStage('update', dt, this.#time);
      this.#runStage('late', dt, this.#time);
      this.#runStage('transform', dt, this.#time);
      this.#runStage('render', dt, this.#time);
      this.completedFrames++;
    } finally {
      this.#stepping = false;
      context.frame++;
    }
  }

  #runStage(stage: Stage, dt: number, time: number): void {
    this.#context.dt = dt;
    this.#context.time = time;
    for (const system of this.#schedule.systemsOf(stage)) {
      // An earlier system of this stage may have removed it.
      if (!this.#schedule.has(system)) continue;
      const { name, run } = system;
      const timed = this.profiler.recording;
      const startMs = timed ? performance.now() : 0;
      try {
        this.world.defer(() => this.#runSystem(name, run));
      } catch (cause) {
        throw systemFailure(name, cause);
      }
      if (timed) this.profiler.record('system', name, startMs, performance.now() - startMs);
    }
  }

  #runSystem(name: string, run: System): void {
    const result: unknown = run(this.#context);
    if (result instanceof Promise) result.catch((cause) => this.#lateFailures.push(systemFailure(name, cause)));
  }
}

function systemFailure(name: string, cause: unknown): ScarpError {
  const code = cause instanceof ScarpError ? cause.code : 'system-failed';
  return new ScarpError(code, `The system "${name}" failed: ${messageOf(cause)}`, { cause });
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
