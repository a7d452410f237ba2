// Light that comes by way of the world: bounced light with sky occlusion, and reflections of what is off screen.
import type { RenderFrame } from '../../../components/render-features.js';
import { pipelineVariant, sceneOf } from './api.js';
import { BouncedLight } from './bounced-light.js';
import { INDIRECT_PRESETS } from './layout.js';
import type { ProbeGrid } from './probe-grid.js';
import { FILTER_INDIRECT, GATHER_INDIRECT, INDIRECT_CELLS, INDIRECT_PART } from './shading.wgsl.js';
import { SurroundCube } from './surround-cube.js';
import { worldRayPart } from './world-rays.wgsl.js';

/** What one camera keeps. The faces that are drawn for it use it too. */
class CameraLight {
  bounced: BouncedLight | undefined;
  cube: SurroundCube | undefined;

  get buffers(): ProbeGrid['buffers'] | undefined {
    const world = this.bounced?.world;
    return world?.cascades.length ? world.probes.buffers : undefined;
  }

  free(): void {
    this.bounced?.free();
    this.cube?.free();
  }
}

const lightOf = (frame: RenderFrame): CameraLight => frame.cameraFrame.keep(CameraLight);

/** Brings a camera's voxels and probes up to date, within the frame's budget. */
export function updateBouncedLight(frame: RenderFrame): void {
  const { settings } = frame;
  const own = lightOf(frame);
  const scene = sceneOf(frame);
  const preset = settings.bouncedLight ? INDIRECT_PRESETS[settings.quality] : undefined;
  if (own.bounced?.preset !== preset) {
    own.bounced?.free();
    own.bounced = preset && new BouncedLight(frame, scene, preset);
  }
  own.bounced?.update(frame);
}

export function supplyIndirect(frame: RenderFrame): void {
  const { buffers } = lightOf(frame);
  if (buffers) frame.supply('indirect', INDIRECT_PART, { grid: buffers.grid });
}

/** Looks the probes up for deferred shading, and gives a camera's reflection rays their way on beyond the screen. */
export function gatherIndirect(frame: RenderFrame): void {
  const own = lightOf(frame);
  const isCamera = frame === frame.cameraFrame;
  if (isCamera && hasWorldRays(frame)) supplyWorldRays(frame, own);
  if (!own.buffers) return;
  const cells = frame.target(INDIRECT_CELLS);
  frame.draw(GATHER_INDIRECT, {}, { into: cells });
  frame.supply('indirect', INDIRECT_PART, { indirectCells: cells.view });
  if (!(own.bounced?.preset.isFiltered && isCamera)) return;
  const between = frame.target({ ...INDIRECT_CELLS, name: 'bounced light, half filtered' });
  frame.draw(FILTER_INDIRECT, { cells: cells.view }, { into: between, constants: { TANGENT: 0 } });
  frame.draw(FILTER_INDIRECT, { cells: between.view }, { into: cells, constants: { TANGENT: 1 } });
}

const hasWorldRays = ({ settings: { worldRays, screenSpace, probes, view } }: RenderFrame): boolean =>
  worldRays && screenSpace && probes && (view === 'final' || view === 'tier');

/** Draws the faces of a camera's surround cube that are due, while it sees something glossy. */
export function drawSurround(frame: RenderFrame): void {
  const { settings } = frame;
  const own = lightOf(frame);
  const preset = INDIRECT_PRESETS[settings.quality];
  const size = hasWorldRays(frame) && frame.frustum.perspective ? SurroundCube.sizeFor(frame, preset) : 0;
  // While the size changes from frame to frame, a cube that is somewhat larger will do.
  const held = own.cube?.texture.width ?? 0;
  if (held < size || held > Math.min(2 * size, preset.surroundSize)) {
    own.cube?.free();
    own.cube = undefined;
  }
  const scene = sceneOf(frame);
  if (size === 0 || !scene.seesGloss(frame)) return;
  own.cube ??= new SurroundCube(frame, size);
  const looks = Object.values({ ...settings, draw: '', view: '', exposure: '' });
  const state = [scene.lightChanges - scene.lightDrifts, scene.edits, own.bounced?.world.changes, ...looks].join();
  own.cube.update(frame, state, frame.isSettling ? 0 : preset.framesPerFace);
}

function supplyWorldRays(frame: RenderFrame, { cube, buffers }: CameraLight): void {
  const voxels = buffers?.voxels;
  const steps = cube ? INDIRECT_PRESETS[frame.settings.quality].surroundSteps : 0;
  const part = pipelineVariant(frame.gpu, worldRayPart, `${steps} ${!voxels}`, () => worldRayPart(steps, !!voxels));
  const inCube = cube && {
    surround: cube.uniformsFor(frame),
    surroundCube: cube.texture.part({ dimension: '2d-array' }),
  };
  frame.supply('worldRays', part, { ...inCube, ...(voxels && { voxels }) });
}
