import { vec3 } from 'gl-matrix';
import { slot } from '../../../engine/gpu/bindings.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { ComputePass } from '../../../engine/gpu/passes.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { Frustum } from '../view.js';
import { createSourceCube, FACES, FACES_SLOT, FILL_CUBE_WGSL, facesOf, prefilter } from './cubes.js';
import type { Volume } from './volumes.js';

const NEAR_METRES = 0.05;

const STORE_FACE = new ComputePass({
  name: 'probe face',
  slots: { picture: slot.texture(), faces: FACES_SLOT },
  wgsl: /* wgsl */ `${FILL_CUBE_WGSL}
// A cube map's faces are as seen from outside, so each is the mirror image of the picture.
fn radianceAt(direction: vec3f, uv: vec2f, face: u32) -> vec3f {
  return textureLoad(picture, vec2u(vec2f(1.0 - uv.x, uv.y) * vec2f(textureDimensions(picture))), 0).rgb;
}
`,
});

/** Draws the scene through a frustum, with the light as it is for the volume that is being captured. */
type DrawFace = (frustum: Frustum, volume: Volume) => GpuTexture;

/** Captures one volume at a time, a face at a time. A volume keeps its old cube until the new one is whole. */
export class ProbeCapture {
  /** How many cubes it has made. */
  finished = 0;
  readonly #gpu: Gpu;
  #cube: GpuTexture | undefined;
  #job: { volume: Volume; eye: Readonly<vec3>; face: number; owed: boolean } | undefined;
  #turn = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Whether a capture is owed or under way. Continuous ones never end, so they do not count. */
  isBusy(resident: readonly Volume[]): boolean {
    return resident.some((volume) => volume.capturesOwed > 0 || (volume === this.#job?.volume && this.#job.owed));
  }

  /** Draws the next face, if there is one to draw. Returns whether there was. */
  step(resident: readonly Volume[], environment: GpuTexture, draw: DrawFace): boolean {
    const gpu = this.#gpu;
    const size = environment.width;
    if (!(this.#job && resident.includes(this.#job.volume) && this.#cube?.width === size)) this.#start(resident);
    const job = this.#job;
    if (!job) return false;
    if (this.#cube?.width !== size) {
      gpu.free(this.#cube);
      this.#cube = createSourceCube(gpu, 'probe capture', size);
    }

    const { forward, up } = FACES[job.face];
    const axes = { origin: job.eye, forward, up, right: vec3.cross([0, 0, 0], forward, up) };
    const projection = { perspective: true, halfHeight: 1, near: NEAR_METRES, far: 0, width: size, height: size };
    const picture = draw({ ...axes, ...projection }, job.volume).view;
    const faces = this.#cube.part({ dimension: '2d-array', level: 0, layer: job.face, layerCount: 1 });
    const [side] = facesOf(this.#cube).workgroups;
    STORE_FACE.run(gpu, [{ workgroups: [side, side], resources: { picture, faces } }]);
    if (++job.face === FACES.length) {
      prefilter(gpu, this.#cube, environment, job.volume.cube);
      job.volume.capturedFrom = job.eye;
      this.#job = undefined;
      this.finished++;
    }
    // The next face reuses this one's uniforms and lists.
    gpu.submit();
    return true;
  }

  /** Volumes that hold nothing go first, nearest first. The rest take turns. */
  #start(resident: readonly Volume[]): void {
    const due = resident.filter(
      ({ capturesOwed, refreshes, values }) => capturesOwed + refreshes > 0 || values.capture === 'continuous',
    );
    const volume = due.find(({ capturedFrom }) => !capturedFrom) ?? due.sort((a, b) => a.lastTurn - b.lastTurn).at(0);
    this.#job = volume && { volume, eye: volume.eye.slice(), face: 0, owed: volume.capturesOwed > 0 };
    if (!volume) return;
    volume.capturesOwed = Math.max(0, volume.capturesOwed - 1);
    volume.refreshes = Math.max(0, volume.refreshes - 1);
    volume.lastTurn = ++this.#turn;
  }
}
