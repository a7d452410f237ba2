import type { Box } from '../../../assets/geometry/bounds.js';
import type { CameraFrame } from '../camera-frame.js';
import type { Frame } from '../frame.js';
import type { LocalLights } from '../lamps/local-lights.js';
import { lent } from '../lent.js';
import type { SceneLights } from '../lighting/light-uniforms.js';
import type { Frustum } from '../view.js';
import { Cascade } from './cascade.js';
import { IdleWatch } from './idle-watch.js';
import { BATCH, type IndirectPreset, REACH } from './layout.js';
import { NearLamps } from './near-lamps.js';
import { ProbeGrid } from './probe-grid.js';
import { type ChangeListener, type SceneChanges, sceneChangesOf } from './scene-changes.js';
import { Voxelizer } from './voxelizer.js';

/** What is shown follows a probe's light over this many frames. */
const EASE_FRAMES = 8;
/** Changes redraw one cascade in this many frames. Following the camera may take one in every frame. */
const FRAMES_PER_REDRAW = 2;
/** While the scene settles, a frame has this many rounds, and more for each cascade. Most of them find no work left. */
const SETTLING = { rounds: 16, roundsPerCascade: 6, raysPerRound: 2 ** 19 } as const;

/**
 * The first frame in a new place draws every cascade that was left behind, and has rays enough for all the probes of
 * the first tier. Otherwise a room would be lit as the open air for a moment.
 */
const CATCHING_UP = { rounds: 8, raysPerRound: 2 ** 16 } as const;
/** A step is a jump if it is this many times the one before, so fast flight keeps to the budget. */
const JUMP_RATIO = 8;

/** How much a frame may do: its budget, enough to show a new place, or all that is owed. */
type Pace = 'steady' | 'catching up' | 'settling';

/** The light that a frame's probes are to follow. */
export interface LightState {
  readonly scene: () => SceneLights;
  readonly lamps: LocalLights | undefined;
  /** It rises when any of it changes. */
  readonly changes: number;
}

/** Keeps cascades of voxels and of irradiance probes round one camera, within a budget for each frame. */
export class BouncedLight {
  readonly preset: IndirectPreset;
  readonly probes: ProbeGrid;
  readonly cascades: Cascade[] = [];
  /** It rises in each frame that may change the light. */
  changes = 0;
  readonly #frame: Frame;
  readonly #sceneChanges: SceneChanges;
  readonly #voxelizer: Voxelizer;
  readonly #lamps: NearLamps;
  readonly #idle: IdleWatch;
  /** It rises when all the probes must be traced again. */
  #epoch = 1;
  /** Where the cascades are centred, in the world. */
  #centre: number[] = [];
  #lightChanges = -1;
  #redrawnAt = -Infinity;
  /** How far the centre went in the last frame, in metres. */
  #step = 0;

  constructor(camera: CameraFrame, preset: IndirectPreset) {
    const { gpu, scene } = camera;
    this.preset = preset;
    this.probes = new ProbeGrid(gpu);
    this.#frame = new lent.Frame(gpu, scene, 'probe rays');
    this.#voxelizer = new Voxelizer(camera);
    this.#lamps = new NearLamps(gpu);
    this.#idle = new IdleWatch(gpu);
    this.#sceneChanges = sceneChangesOf(camera);
    this.#sceneChanges.listeners.add(this.#noteChange);
  }

  get isIdle(): boolean {
    return this.cascades.length === 0 || this.#idle.idleFrames > EASE_FRAMES;
  }

  update(camera: CameraFrame, light: LightState): void {
    const { isSettling } = camera;
    const bounds = camera.scene.bounds();
    const centre = centreFor(camera.view.frustum, bounds);
    const step = Math.hypot(...this.#centre.map((part, axis) => part - centre[axis]));
    const hasJumped = step > JUMP_RATIO * this.#step;
    this.#step = step;
    this.#centre = centre;
    this.#cover(bounds);
    if (this.cascades.length === 0) return;
    if (light.changes !== this.#lightChanges) this.#relight();
    this.#lightChanges = light.changes;

    if (isSettling) this.#sceneChanges.findRested(0);
    const [finest] = this.cascades;
    const isNewPlace = !finest.corner || (hasJumped && finest.isLost(centre));
    const pace = isSettling ? 'settling' : isNewPlace ? 'catching up' : 'steady';
    const due = this.#dueCascades(camera.scene.updates, pace);
    for (const cascade of due) this.#redraw(camera, cascade);
    if (step > 0 || due.length > 0) this.probes.place(this.cascades, centre);
    if (!(this.isIdle || (isSettling && !this.#idle.hasWork))) this.#trace(camera, light, pace);
  }

  free(): void {
    this.#sceneChanges.listeners.delete(this.#noteChange);
    for (const part of [this.probes, this.#frame, this.#voxelizer, this.#lamps.records, this.#idle]) part.free();
  }

  readonly #noteChange: ChangeListener = (boxes, entity) => {
    for (const cascade of this.cascades) cascade.isStale ||= cascade.shows(boxes, entity);
  };

  #relight(): void {
    this.#epoch++;
    this.#idle.wake();
  }

  /** Adds cascades until the last holds the whole scene. */
  #cover({ min, max }: Box): void {
    const { cascades, preset } = this;
    const farthest = Math.max(...this.#centre.flatMap((part, axis) => [part - min[axis], max[axis] - part]));
    const needed = 1 + Math.max(0, Math.ceil(Math.log2(farthest / ((REACH - 1) * preset.spacing))));
    const count = Math.min(needed, preset.cascades);
    if (!(count > cascades.length)) return;
    while (cascades.length < count) cascades.push(new Cascade(cascades.length, preset.spacing * 2 ** cascades.length));
    this.probes.grow(count);
    this.#relight();
  }

  /** Rays go on into coarser cascades, so those that are lost come first, from the coarsest. The rest take turns. */
  #dueCascades(update: number, pace: Pace): Cascade[] {
    const centre = this.#centre;
    const mayRedraw = pace === 'settling' || update - this.#redrawnAt >= FRAMES_PER_REDRAW;
    const due = this.cascades.filter((cascade) => cascade.hasDrifted(centre) || (mayRedraw && cascade.isStale));
    if (pace !== 'steady' || due.length === 0) return due;
    const lost = due.filter((cascade) => cascade.isLost(centre)).at(-1);
    return [lost ?? due.sort((a, b) => a.drawnAt - b.drawnAt)[0]];
  }

  #redraw({ scene, time, isSettling }: CameraFrame, cascade: Cascade): void {
    const moved = cascade.follow(this.#centre);
    this.#voxelizer.draw(this.probes.buffers.voxels, cascade, time, isSettling);
    this.probes.survey(cascade, moved);
    this.#idle.wake();
    if (cascade.isStale) {
      this.#redrawnAt = scene.updates;
      this.#relight();
    }
    cascade.isStale = false;
    cascade.drawnAt = scene.updates;
  }

  #trace({ settings, view, time, isSettling }: CameraFrame, light: LightState, pace: Pace): void {
    const { preset, probes, cascades } = this;
    const centre = this.#centre;
    const lamps = this.#lamps;
    lamps.upload(light.lamps, centre, preset.lamps);
    // The rays of a cascade that is lost, or that has one lost round it, would pass through walls.
    const firstWhole = 1 + cascades.findLastIndex((cascade) => cascade.isLost(centre));
    const { rounds, raysPerRound } = {
      steady: { rounds: 1, raysPerRound: preset.raysPerFrame },
      'catching up': CATCHING_UP,
      settling: { ...SETTLING, rounds: SETTLING.rounds + SETTLING.roundsPerCascade * cascades.length },
    }[pace];
    probes.work
      .set({
        epoch: this.#epoch,
        firstLevel: firstWhole,
        budget: raysPerRound / BATCH,
        hurries: Number(!isSettling),
        mostBatches: preset.batches,
        easeFrames: pace === 'steady' ? EASE_FRAMES : 1,
        lampCount: lamps.count,
        castingLamps: settings.shadows ? lamps.casting : 0,
      })
      .upload();
    const run = (frame: Frame): void => {
      for (let round = 0; round < rounds; round++) {
        probes.trace(frame, lamps.records.buffer);
        // A driver gives up on a submission that takes seconds.
        if (rounds > 1) frame.gpu.submit();
      }
    };
    const frustum = { ...view.frustum, origin: Float64Array.from(centre) };
    this.#frame.begin({ settings, frustum, time, lights: light.scene });
    this.#frame.run([{ name: 'bounced light', phase: 'lighting', run }], 'lighting');
    this.#idle.watch(probes.queue);
    if (firstWhole > 0) this.#idle.wake();
    if (this.#idle.hasWork) this.changes++;
    if (isSettling) this.#idle.hasWork = false;
  }
}

/** An orthographic camera may stand anywhere on its line of sight, so the middle of what it sees stands for it. */
function centreFor({ origin, forward, perspective }: Frustum, { min, max }: Box): number[] {
  const toMiddle = [0, 1, 2].map((axis) => (min[axis] + max[axis]) / 2 - origin[axis]);
  const looksDown = Math.abs(forward[1]) > 0.2;
  const ahead = looksDown
    ? toMiddle[1] / forward[1]
    : toMiddle.reduce((sum, part, axis) => sum + part * forward[axis], 0);
  const distance = !perspective && ahead > 0 ? ahead : 0;
  return [0, 1, 2].map((axis) => origin[axis] + forward[axis] * distance);
}
