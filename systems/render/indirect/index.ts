// Light that comes by way of the world: bounced light with sky occlusion, and reflections of what is off screen.
import type { Resources, Slots } from '../../../engine/gpu/bindings.js';
import type { CameraFrame } from '../camera-frame.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { LightPart } from '../lighting/light-parts.js';
import type { Lighting } from '../lighting/lighting.js';
import type { Pass } from '../pass-list.js';
import { BouncedLight } from './bounced-light.js';
import { INDIRECT_PRESETS } from './layout.js';
import { sceneChangesOf } from './scene-changes.js';
import { FILTER_INDIRECT, GATHER_INDIRECT, INDIRECT_CELLS, INDIRECT_PART } from './shading.wgsl.js';
import { SurroundCube } from './surround-cube.js';
import { VolumeRefresh } from './volume-refresh.js';
import { worldRayPart } from './world-rays.wgsl.js';

const { NEEDS, PRESETS, pipelineVariant } = lent;

/** What one camera keeps. */
class CameraLight {
  bounced: BouncedLight | undefined;
  cube: SurroundCube | undefined;
  /** Whether its last picture had reflection rays. */
  hadRays = false;
  lightChanges = 0;

  free(): void {
    this.bounced?.free();
    this.cube?.free();
  }
}

/** What all the views of a device share. */
class Progress {
  /** That of the camera which is being drawn. The faces that are drawn for it use it too. */
  current: CameraLight | undefined;
  shadows = true;
  switches = 0;
}

const progressOf = ({ gpu }: Frame): Progress => gpu.cached(Progress, () => new Progress());

function bouncedFor(frame: Frame): BouncedLight | undefined {
  const bounced = progressOf(frame).current?.bounced;
  return bounced?.cascades.length ? bounced : undefined;
}

/** Brings a camera's voxels and probes up to date, within the frame's budget, and has placed probes follow the light. */
export function updateBouncedLight(frame: CameraFrame, lighting: Lighting): void {
  const { gpu, scene, settings, isPrimary, isSettling } = frame;
  const progress = progressOf(frame);
  const own = frame.keep(CameraLight);
  progress.current = own;
  if (progress.shadows !== settings.shadows) progress.switches++;
  progress.shadows = settings.shadows;
  const lamps = lent.lamps.module?.localLightsOf(frame);
  own.lightChanges = lighting.changes + (lamps?.changes ?? 0) + progress.switches;

  const preset = settings.bouncedLight ? INDIRECT_PRESETS[settings.quality] : undefined;
  if (own.bounced?.preset !== preset) {
    own.bounced?.free();
    own.bounced = preset && new BouncedLight(frame, preset);
  }
  const light = { scene: () => lighting.forCamera(frame.shadows), lamps, changes: own.lightChanges };
  own.bounced?.update(frame, light);
  if (!isPrimary) return;
  const refresh = gpu.cached(VolumeRefresh, () => new VolumeRefresh(sceneChangesOf(frame)));
  refresh.update(lighting.volumes.resident, own.bounced, {
    lightChanges: own.lightChanges,
    update: scene.updates,
    isSettling,
  });
}

export function supplyIndirect(frame: Frame): void {
  const bounced = bouncedFor(frame);
  if (bounced) frame.supply('indirect', INDIRECT_PART, { grid: bounced.probes.buffers.grid });
}

export function gatherIndirect(frame: Frame): void {
  const bounced = bouncedFor(frame);
  if (!bounced) return;
  const cells = frame.target(INDIRECT_CELLS);
  frame.draw(GATHER_INDIRECT, {}, { into: cells });
  if (!bounced.preset.isFiltered || frame.camera === undefined) return;
  const between = frame.target({ ...INDIRECT_CELLS, name: 'bounced light, half filtered' });
  frame.draw(FILTER_INDIRECT, { cells: cells.view }, { into: between, constants: { TANGENT: 0 } });
  frame.draw(FILTER_INDIRECT, { cells: between.view }, { into: cells, constants: { TANGENT: 1 } });
}

const hasWorldRays = ({ settings }: Frame): boolean => settings.worldRays && settings.screenSpace && settings.probes;

/** Draws the faces of a camera's surround cube that are due, while it sees something glossy. */
export function drawSurround(frame: CameraFrame, lighting: Lighting, passes: readonly Pass[]): void {
  const { gpu, scene, settings, view } = frame;
  const own = frame.keep(CameraLight);
  const preset = INDIRECT_PRESETS[settings.quality];
  const size = hasWorldRays(frame) && view.frustum.perspective ? SurroundCube.sizeFor(frame, preset) : 0;
  // While the size changes from frame to frame, a cube that is somewhat larger will do.
  const held = own.cube?.texture.width ?? 0;
  if (held < size || held > Math.min(2 * size, preset.surroundSize)) {
    own.cube?.free();
    own.cube = undefined;
  }
  let isWanted = own.hadRays;
  own.hadRays = false;
  if (size === 0) return;
  if (frame.isSettling) {
    isWanted = (scene.cull(view, 'shown', PRESETS[settings.quality].lodPixels).needs & NEEDS.ssr) !== 0;
    gpu.submit();
  }
  if (!isWanted) return;
  own.cube ??= new SurroundCube(frame, size);
  const looks = Object.values({ ...settings, draw: '', view: '', exposure: '' });
  const changes = [own.lightChanges, own.bounced?.changes, sceneChangesOf(frame).edits, lighting.capture.finished];
  const surroundings = {
    passes: passes.filter(({ probes }) => probes),
    lights: () => ({ ...lighting.forCamera(frame.shadows), showsSunDisc: false }),
    state: [...changes, ...looks].join(),
  };
  own.cube.update(frame, surroundings, frame.isSettling ? 0 : preset.framesPerFace);
}

/** What the pass "reflection rays" needs to carry its rays on beyond the screen. */
export function worldRaysFor(frame: Frame): { part: LightPart; resources: Resources<Slots> } | undefined {
  const own = progressOf(frame).current;
  if (!(own && hasWorldRays(frame))) return undefined;
  own.hadRays = true;
  const { cube } = own;
  const voxels = bouncedFor(frame)?.probes.buffers.voxels;
  const steps = cube ? INDIRECT_PRESETS[frame.settings.quality].surroundSteps : 0;
  const part = pipelineVariant(frame.gpu, worldRayPart, `${steps} ${!voxels}`, () => worldRayPart(steps, !!voxels));
  const inCube = cube && {
    surround: cube.uniformsFor(frame),
    surroundCube: cube.texture.part({ dimension: '2d-array' }),
  };
  return { part, resources: { ...inCube, ...(voxels && { voxels }) } };
}
