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
  Terrain,
  type World,
} from 'scarp';
import type { Scene, SceneOptions } from 'scarp/scenes';
import { Streaming } from 'scarp/streaming';
import { checkCliffs } from './cliff-settings.js';
import { showNotice } from './messages.js';
import { keepingOwnArt } from './own-art.js';
import type { CliffValues, Project } from './project.js';
import { type Change, RecentChanges } from './recent-changes.js';
import { GroundEdits } from './tools/ground-edits.js';
import type { Viewer } from './viewer.js';

/** What the page is asked to show. */
export interface Request {
  readonly source?: string;
  /** All the tiles of a heightmap that has several. `source` is then the first. */
  readonly tiles?: readonly string[];
  readonly options?: SceneOptions;
}

/** A change to any other field of a `Terrain` loads it again. */
export const TERRAIN_LOOKS = ['material', 'rockMaterial', 'wetness'];

async function afterAFrame(): Promise<void> {
  for (let count = 0; count < 2; count++) await new Promise(requestAnimationFrame);
}

/** One scene on the page, with what the panel and the tools share about it. */
export class Sandbox {
  readonly viewer: Viewer;
  readonly project: Project;
  readonly app: App;
  readonly world: World;
  readonly scene: Scene;
  readonly request: Request;
  readonly edits: GroundEdits;
  readonly changes = new RecentChanges();
  /** Ends with the app, and takes the page's listeners with it. */
  readonly signal: AbortSignal;
  /** The entity in the inspector. */
  selected: EntityHandle | undefined;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(viewer: Viewer, app: App, scene: Scene, request: Request) {
    const ending = new AbortController();
    app.onDispose(() => ending.abort());
    this.viewer = viewer;
    this.project = viewer.project;
    this.app = app;
    this.world = app.world;
    this.scene = scene;
    this.request = request;
    this.signal = ending.signal;
    this.edits = new GroundEdits(app.world, viewer.project);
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

  /** Sets a component's values, after the changes that came before. It rejects those that are known to be bad. */
  change<S extends Schema>(entity: EntityRef, component: ComponentType<S>, values: FieldInputs<S>): Promise<void> {
    const type: unknown = component;
    return this.#inTurn(async () => {
      if (type === CliffPatch) return this.#changeCliffs([entity], values as CliffValues);
      const change = this.#make([entity], component, values);
      if (type === Terrain && !change.fields.every((name) => TERRAIN_LOOKS.includes(name))) await this.#reload(change);
    });
  }

  /** Sets values on every one of `patches`, once their files have been read. */
  restyleCliffs(values: CliffValues): Promise<void> {
    return this.#inTurn(() => this.#changeCliffs(this.patches, values));
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#lastChange.then(work);
    this.#lastChange = done.catch(() => {});
    return done;
  }

  /** Streaming refuses a style only some frames later, when other changes may have followed, so it is checked first. */
  async #changeCliffs(patches: readonly EntityRef[], given: CliffValues): Promise<void> {
    const { world } = this;
    const held = patches.length > 0 ? world.get(patches[0], CliffPatch) : {};
    const { values, notes } = await keepingOwnArt(held, given);
    notes.push(...(await checkCliffs({ ...held, ...values }, Object.keys(values))));
    this.signal.throwIfAborted();
    this.#make(patches.length > 0 ? patches : [world.spawn(CliffPatch())], CliffPatch, values);
    if (notes.length > 0) showNotice(notes.join('\n'));
  }

  /** Holds later changes back until a terrain has loaded or been refused, so that none of them takes the blame. */
  async #reload(change: Change): Promise<void> {
    if (!this.app.hasPlugin('streaming')) return;
    await afterAFrame();
    const ready = this.world.resource(Streaming).whenGroundReady();
    await ready.then(() => this.changes.accept(change), afterAFrame);
  }

  #make<S extends Schema>(entities: readonly EntityRef[], component: ComponentType<S>, values: FieldInputs<S>): Change {
    const { world, project } = this;
    const fields = Object.keys(values);
    const targets = entities.map((entity) => {
      const held = world.get(entity, component);
      const before = Object.fromEntries(fields.map((name) => [name, held[name]])) as FieldInputs<S>;
      return { entity: world.handle(entity), before };
    });
    const write = (entity: EntityHandle, written: FieldInputs<S>): void => {
      if (!world.has(entity, component)) return;
      world.set(entity, component, written);
      if ((component as unknown) !== CliffPatch || entity.entity !== this.patches[0]) return;
      const { size: _, ...style } = written as CliffValues;
      project.setCliffs({ ...project.cliffs, ...style });
    };
    const change = {
      fields,
      apply: () => {
        for (const { entity } of targets) write(entity, values);
      },
      undo: () => {
        for (const { entity, before } of targets) write(entity, before);
      },
    };
    this.changes.make(change);
    return change;
  }
}
