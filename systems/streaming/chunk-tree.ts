import { overlaps } from '../../assets/terrain/regions.js';
import type { ChunkSource } from '../../assets/world/chunk-source.js';
import { rootOf } from '../../assets/world/grid.js';
import type { Edit } from '../../assets/world/live/edited-chunks.js';
import { SceneryChanged } from '../../components/probe.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import type { Region } from '../../engine/math/types.js';
import { ChunkEntities, type SpawnedChunk } from './chunk-entities.js';
import type { ChunkMaterials } from './chunk-materials.js';
import { ChunkNode, type Failure } from './chunk-node.js';
import { Display } from './display.js';
import { ChunkFailed, StreamingWarning } from './events.js';
import { Loader } from './loader.js';
import { Plan } from './plan.js';
import type { StreamingSettings } from './settings.js';
import type { Viewpoints } from './viewpoint.js';

/** What an edit adds to a waiting chunk's backlog: one under the brush, one that finer chunks hide, and any other. */
const BACKLOG = { edited: 32, hidden: 0.25, other: 1 } as const;

/** The first picture waits this many frames at most for chunks that have arrived, which would otherwise dissolve in. */
const FIRST_PICTURE_FRAMES = 8;

export interface TreeParts {
  readonly world: World;
  readonly source: ChunkSource;
  readonly materials: ChunkMaterials;
  readonly settings: StreamingSettings;
  readonly viewpoints: Viewpoints;
  /** The regions to hold in full detail. The array is refilled every frame. */
  readonly held: readonly Region[];
}

/** The chunks of one world: each frame it plans, uploads, draws and asks for more. */
export class ChunkTree {
  readonly plan: Plan;
  readonly entities: ChunkEntities;
  readonly loader: Loader;
  /** As of the last frame: the chunks that the plan wants, those that are ready, and those that may still come. */
  wanted = 0;
  loaded = 0;
  awaited = 0;
  readonly #root: ChunkNode;
  readonly #display: Display;
  readonly #world: World;
  readonly #settings: StreamingSettings;
  readonly #failures: [ChunkNode, Failure][] = [];
  #framesHeld = 0;
  #warned = false;

  constructor({ world, source, materials, settings, viewpoints, held }: TreeParts) {
    this.#world = world;
    this.#settings = settings;
    this.#root = new ChunkNode(source, rootOf(source.grid));
    this.plan = new Plan(viewpoints, held, settings);
    this.entities = new ChunkEntities(world, materials);
    this.#display = new Display(this.plan, this.entities, this.#announce);
    this.loader = new Loader({
      source,
      settings,
      plan: this.plan,
      entities: this.entities,
      onAnswer: (learnt) => {
        if (learnt) this.plan.make(this.#root);
        this.loader.request();
      },
      onFailure: (node) => this.#failures.push([node, node.failure as Failure]),
    });
  }

  get busy(): boolean {
    return this.awaited > 0 || this.#display.moving || this.#failures.length > 0;
  }

  /** Whether anything is on screen. */
  get visible(): boolean {
    return this.#root.pinned;
  }

  /** A frame in which no time passes, as in `app.settle`, finishes every dissolve. Arrivals wait until `maySpawn`. */
  update(seconds: number, maySpawn = true): void {
    const { fadeSeconds } = this.#settings;
    this.entities.free();
    // Until the world is on screen, there is no play to keep smooth.
    this.loader.allow(this.visible ? seconds : 0);
    this.plan.make(this.#root);
    if (this.plan.holdsExceedBudget) this.#warnOfHolds();
    if (maySpawn) this.loader.upload(this.#announce);
    if (!this.#holdsFirstPicture())
      this.#display.update(this.#root, seconds > 0 && fadeSeconds > 0 ? seconds / fadeSeconds : 1);
    this.loader.evictOutdated();
    this.loader.request();
    this.wanted = this.plan.wanted.length;
    this.loaded = 0;
    this.awaited = 0;
    for (const node of this.plan.wanted) {
      if (node.ready) this.loaded++;
      else if (!node.abandoned) this.awaited++;
    }
    this.#reportFailures();
  }

  /** Marks chunks to be built again. They stay on screen meanwhile. */
  invalidate({ made, touches, keepsGround }: Edit): void {
    this.#root.walk((node) => {
      if (!touches(node.address)) return false;
      node.edits++;
      if (!keepsGround) node.groundEdits = node.edits;
      node.failure = null;
      // Nothing keeps a cached chunk up with edits, so it must be built again before it is drawn.
      if (!this.plan.wants(node)) node.loadedEdits = -1;
      return true;
    });
    for (const node of this.plan.wanted) {
      if (node.current) continue;
      const edited = made.some((region) => overlaps(region, node.region));
      node.backlog += node.spawned && node.blend === 1 ? BACKLOG.hidden : edited ? BACKLOG.edited : BACKLOG.other;
    }
  }

  /** Gives a region's chunks that were given up on, but may still come, a new round of attempts. */
  retryIn(region: Region): void {
    this.#root.walk((node) => {
      if (node.abandoned && node.failure?.retryAtMs !== Infinity) node.failure = null;
      return overlaps(region, node.region);
    });
  }

  /** Whether a held region is drawn in full detail. It throws if that cannot come about. */
  showsInFull(region: Region, node = this.#root): boolean {
    if (node.abandoned) throw node.failure?.error;
    if (!overlaps(region, node.region)) return true;
    if (node.ready && node.children.length === 0) return node.spawned?.fade === 1;
    if (node.ready && !this.plan.refines(node) && this.plan.holdsExceedBudget) {
      const fix = 'Raise the streaming setting maxResidentBytes, or wait for a smaller region.';
      throw new ScarpError('limit', `The region does not fit in ${this.#settings.maxResidentBytes} bytes. ${fix}`);
    }
    return node.children.reduce((shown, child) => this.showsInFull(region, child) && shown, node.ready);
  }

  /** Adds the finest chunks of a region to `found`. Returns whether all are loaded. */
  collectFinest(region: Region, found: SpawnedChunk[], node = this.#root): boolean {
    if (!overlaps(region, node.region)) return true;
    if (!node.spawned || node.loadedEdits < 0) return false;
    if (node.children.length === 0) found.push(node.spawned);
    return node.children.every((child) => this.collectFinest(region, found, child));
  }

  #warnOfHolds(): void {
    if (this.#warned) return;
    this.#warned = true;
    const cause = 'More ground is held in full detail, by bodies, anchors or the game, than maxResidentBytes allows';
    this.#world.emit(StreamingWarning, { message: `${cause}. The farthest waits: raise that setting.` });
  }

  #holdsFirstPicture(): boolean {
    if (this.visible || !this.#root.spawned) return false;
    return this.plan.wanted.some(({ arrived }) => arrived) && this.#framesHeld++ < FIRST_PICTURE_FRAMES;
  }

  readonly #announce = ({ info: { box } }: ChunkNode): void => {
    const region = { minX: box.min[0], minZ: box.min[2], maxX: box.max[0], maxZ: box.max[2] };
    this.#world.emit(SceneryChanged, { region });
  };

  /** With no root there is no parent to keep on screen, so its failure is the world's. */
  #reportFailures(): void {
    const root = this.#root;
    for (const [node, { error, attempts, retryAtMs }] of this.#failures.splice(0)) {
      const willRetry = retryAtMs < Infinity;
      this.#world.emit(ChunkFailed, { region: node.region, error, attempt: attempts, willRetry });
      if (node === root && !root.spawned && root.abandoned) throw error;
    }
    if (this.plan.wants(root) && root.info.bytes > this.#settings.maxResidentBytes) {
      const cause = `The coarsest chunk alone takes ${root.info.bytes} bytes`;
      throw new ScarpError('limit', `${cause}. Raise the streaming setting maxResidentBytes.`);
    }
  }
}
