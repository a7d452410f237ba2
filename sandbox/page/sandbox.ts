import {
  type App,
  Camera,
  CliffPatch,
  type ComponentType,
  type Entity,
  type EntityHandle,
  type EntityRef,
  type FieldInputs,
  type Schema,
  type World,
} from 'scarp';
import type { Scene, SceneOptions } from 'scarp/scenes';
import { GroundEdits } from './tools/ground-edits.js';

/** What the page is asked to show. */
export interface Request {
  readonly source?: string;
  readonly options?: SceneOptions;
}

export type CliffValues = NonNullable<SceneOptions['cliffs']>;

/** A failure that comes later than this after a change is not blamed on it. Files take a while to be refused. */
const BLAME_MS = 60_000;

/** One scene on the page, with what the panel and the tools share about it. */
export class Sandbox {
  readonly app: App;
  readonly world: World;
  readonly scene: Scene;
  readonly edits: GroundEdits;
  /** Ends with the app, and takes the page's listeners with it. */
  readonly signal: AbortSignal;
  /** Replaces this scene by another. */
  readonly open: (request: Request) => void;
  /** What would open this scene again, with the cliffs as they have been set since. */
  request: Request;
  /** The entity in the inspector. */
  selected: EntityHandle | undefined;
  #revert: (() => void) | undefined;
  #changedAtMs = 0;

  constructor(app: App, scene: Scene, request: Request, open: Sandbox['open']) {
    const ending = new AbortController();
    app.onDispose(() => ending.abort());
    this.app = app;
    this.world = app.world;
    this.scene = scene;
    this.request = request;
    this.open = open;
    this.signal = ending.signal;
    this.edits = new GroundEdits(app.world);
  }

  get camera(): Entity {
    const cameras = this.world.query(Camera);
    return cameras.find((camera) => this.world.get(camera, Camera).active) ?? cameras[0];
  }

  /** The patches that the panel restyles, largest first. Small bare ones, which keep a road or a camp clear, stay so. */
  get patches(): Entity[] {
    const areaOf = (patch: Entity): number => {
      const [x, z] = this.world.get(patch, CliffPatch).size;
      return Math.abs(x * z) || Number.MAX_VALUE;
    };
    return [...this.world.query(CliffPatch)]
      .sort((a, b) => areaOf(b) - areaOf(a))
      .filter((patch, rank) => rank === 0 || this.world.get(patch, CliffPatch).style !== 'none');
  }

  /** Sets values that a system may still refuse, and remembers those that they replace. */
  change<S extends Schema>(entities: readonly EntityRef[], component: ComponentType<S>, values: FieldInputs<S>): void {
    const { world } = this;
    const before = entities.map((entity) => {
      const held = world.get(entity, component);
      return [world.handle(entity), Object.fromEntries(Object.keys(values).map((name) => [name, held[name]]))] as const;
    });
    for (const entity of entities) world.set(entity, component, values);
    this.#changedAtMs = performance.now();
    this.#revert = () => {
      for (const [entity, old] of before)
        if (world.has(entity, component)) world.set(entity, component, old as FieldInputs<S>);
    };
  }

  /** Takes back the last `change`, if it was recent. Returns whether it was. */
  revert(): boolean {
    const revert = performance.now() - this.#changedAtMs < BLAME_MS ? this.#revert : undefined;
    this.#revert = undefined;
    revert?.();
    return revert !== undefined;
  }

  restyleCliffs(values: CliffValues): void {
    if (this.patches.length === 0) this.world.spawn(CliffPatch());
    this.change(this.patches, CliffPatch, values);
    const { source, options } = this.request;
    this.request = { source, options: { ...options, cliffs: { ...options?.cliffs, ...values } } };
  }
}
