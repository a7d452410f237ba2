import type { Box } from '../../../assets/geometry/bounds.js';
import type { RenderFrame } from '../../../components/render-features.js';
import { NearLamps, SceneView } from './api.js';
import { Cascade } from './cascade.js';
import type { PlacedSpace } from './grid-header.js';
import { IdleWatch } from './idle-watch.js';
import { BATCH, BODY_CASCADES, type IndirectPreset, REACH } from './layout.js';
import { ProbeGrid } from './probe-grid.js';
import { FIRST_TIER } from './probe-update.wgsl.js';
import { type CasterChoice, Voxelizer } from './voxelizer.js';

/** What is shown follows a probe's light over this many frames. */
const EASE_FRAMES = 8;
/** Changes redraw one cascade in this many frames. Following the camera may take one in every frame. */
const FRAMES_PER_REDRAW = 2;
/** A gradual change of light is followed in one of this many frames. */
const FRAMES_PER_LEISURELY_TRACE = 6;
/** Near direct light comes first in these turns after a change. Light that goes on changing would keep all else waiting, and a body's always does. */
const DIRECT_FIRST = { from: 2, world: 40, body: 22 } as const;
/** While the scene settles, a frame has this many rounds, and more for each cascade. Most of them find no work left. */
const SETTLING = { rounds: 20, roundsPerCascade: 8, raysPerRound: 2 ** 19 } as const;
/**
 * The first frame in a new place draws every cascade that was left behind, and has rays enough for all the probes of
 * the first tier. Otherwise a room would be lit as the open air for a moment.
 */
const CATCHING_UP = { rounds: 8, raysPerRound: 2 ** 16 } as const;
/** In a frame of many rounds, this share comes first and finds direct light alone, so that no old light is bounced. */
const DIRECT_SHARE = 0.4;
/** A probe has light only within 1.5 spacings of a surface, so the coarsest spacing is this share of a room's width at least. */
const WIDTH_SHARE = 1 / 3;

/** How much a frame may do: its budget, enough to show a new place, or all that is owed. */
export type Pace = 'steady' | 'catching up' | 'settling';

/** What a set of cascades is to do in one frame. */
export interface Turn {
  /** Its own space, and then those that shading reads from its buffers. */
  readonly spaces: readonly PlacedSpace[];
  readonly pace: Pace;
  /** The number of the frame. */
  readonly update: number;
  readonly casters: () => CasterChoice;
}

/** Cascades of voxels and of irradiance probes round one point of the world or of a body, kept within a budget for each frame. */
export class CascadeSet {
  readonly probes: ProbeGrid;
  readonly cascades: Cascade[] = [];
  /** It rises in each frame that may change the light, other than gradually. */
  changes = 0;
  /** It rises with each cascade that is drawn. */
  redraws = 0;
  /** Whether all that is left to trace is owed to a gradual change. */
  isLeisurely = false;
  readonly #preset: IndirectPreset;
  readonly #isBody: boolean;
  readonly #view: SceneView;
  readonly #voxelizer: Voxelizer;
  readonly #lamps: NearLamps;
  readonly #idle: IdleWatch;
  /** It rises when all the probes must be traced again. */
  #epoch = 1;
  #redrawnAt = -Infinity;
  #turnsSinceChange = Infinity;

  constructor(frame: RenderFrame, preset: IndirectPreset, isBody: boolean) {
    this.#preset = preset;
    this.#isBody = isBody;
    this.probes = new ProbeGrid(frame.gpu);
    this.#view = new SceneView(frame, 'bounced light');
    this.#voxelizer = new Voxelizer(frame);
    this.#lamps = new NearLamps(frame);
    this.#idle = new IdleWatch(frame.gpu);
  }

  get isIdle(): boolean {
    return this.cascades.length === 0 || this.#idle.idleFrames > EASE_FRAMES;
  }

  relight(isGradual = false): void {
    this.isLeisurely = isGradual;
    this.#epoch++;
    this.#turnsSinceChange = isGradual ? Infinity : 0;
    this.#idle.wake();
  }

  /** Adds cascades until the last holds all of a box. */
  cover(centre: readonly number[], { min, max }: Box): void {
    const { cascades } = this;
    const { spacing } = this.#preset;
    const farthest = Math.max(...centre.flatMap((part, axis) => [part - min[axis], max[axis] - part]));
    const width = Math.min(...max.map((part, axis) => part - min[axis]));
    const coarsest = Math.max(farthest / (REACH - 1), width * WIDTH_SHARE);
    const needed = 1 + Math.max(0, Math.ceil(Math.log2(coarsest / spacing)));
    const count = Math.min(needed, this.#isBody ? BODY_CASCADES : this.#preset.cascades);
    if (!(count > cascades.length)) return;
    while (cascades.length < count) cascades.push(new Cascade(cascades.length, spacing * 2 ** cascades.length));
    this.probes.grow(count);
    this.relight();
  }

  update(frame: RenderFrame, turn: Turn): void {
    for (const cascade of this.#dueCascades(turn)) this.#redraw(cascade, turn);
    this.probes.place(turn.spaces);
    if (turn.pace !== 'steady') this.isLeisurely = false;
    if (this.isLeisurely && turn.update % FRAMES_PER_LEISURELY_TRACE !== 0) return;
    if (!(this.isIdle || (turn.pace === 'settling' && !this.#idle.hasWork))) this.#trace(frame, turn);
  }

  free(): void {
    for (const part of [this.probes, this.#view, this.#voxelizer, this.#lamps, this.#idle]) part.free();
  }

  /** Rays go on into coarser cascades, so those that are lost come first, from the coarsest. The rest take turns. */
  #dueCascades({ spaces: [{ centre }], update, pace }: Turn): Cascade[] {
    const mayRedraw = pace !== 'steady' || update - this.#redrawnAt >= FRAMES_PER_REDRAW;
    const due = this.cascades.filter((cascade) => cascade.hasDrifted(centre) || (mayRedraw && cascade.isStale));
    if (pace !== 'steady' || due.length === 0) return due;
    const lost = due.filter((cascade) => cascade.isLost(centre)).at(-1);
    return [lost ?? due.sort((a, b) => a.drawnAt - b.drawnAt)[0]];
  }

  #redraw(cascade: Cascade, { spaces: [{ centre, pose }], update, casters }: Turn): void {
    const moved = cascade.follow(centre);
    this.#voxelizer.draw(this.probes.buffers.voxels, cascade, pose, casters());
    this.probes.survey(cascade, moved);
    this.isLeisurely = false;
    this.#idle.wake();
    if (cascade.isStale) {
      this.#redrawnAt = update;
      this.relight();
    }
    cascade.isStale = false;
    cascade.drawnAt = update;
    this.redraws++;
  }

  #trace(camera: RenderFrame, { spaces: [{ centre, pose }], pace }: Turn): void {
    const { probes, cascades } = this;
    const preset = this.#preset;
    const origin = pose.toWorld(centre);
    const lamps = this.#lamps;
    lamps.upload(camera, origin, preset.lamps);
    // The rays of a cascade that is lost, or that has one lost round it, would pass through walls.
    const firstWhole = 1 + cascades.findLastIndex((cascade) => cascade.isLost(centre));
    const { rounds, raysPerRound } = {
      steady: { rounds: 1, raysPerRound: preset.raysPerFrame / (this.#isBody ? 2 : 1) },
      'catching up': CATCHING_UP,
      settling: { ...SETTLING, rounds: SETTLING.rounds + SETTLING.roundsPerCascade * cascades.length },
    }[pace];
    const age = this.#turnsSinceChange++;
    const space = this.#isBody ? 'body' : 'world';
    const isChanged = pace === 'steady' && age >= DIRECT_FIRST.from && age < DIRECT_FIRST[space];
    probes.work.set({
      epoch: this.#epoch,
      firstLevel: firstWhole,
      budget: raysPerRound / BATCH,
      firstTier: FIRST_TIER[pace === 'settling' ? 'even' : isChanged ? space : 'usual'],
      isBody: this.#isBody,
      mostBatches: preset.batches,
      easeFrames: pace === 'steady' ? EASE_FRAMES : 1,
      lampCount: lamps.count,
      castingLamps: camera.settings.shadows ? lamps.casting : 0,
    });
    this.#view.run(camera, { ...camera.frustum, origin }, (frame) => {
      for (let round = 0; round < rounds; round++) {
        probes.work.set({ bounces: round >= Math.floor(DIRECT_SHARE * rounds) }).upload();
        probes.trace(frame, lamps.records.buffer);
        // A driver gives up on a submission that takes seconds.
        if (rounds > 1) frame.gpu.submit();
      }
    });
    this.#idle.watch(probes.queue);
    if (firstWhole > 0) this.#idle.wake();
    if (this.#idle.hasWork && !this.isLeisurely) this.changes++;
    if (pace === 'settling') this.#idle.hasWork = false;
  }
}
