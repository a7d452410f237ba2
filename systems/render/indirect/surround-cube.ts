import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { CameraFrame } from '../camera-frame.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { SceneLights } from '../lighting/light-uniforms.js';
import type { Pass } from '../pass-list.js';
import type { IndirectPreset } from './layout.js';
import { FACE_AXES, FACE_SLOPE, SURROUND } from './world-rays.wgsl.js';

const { RADIANCE, TEXTURE, Uniforms } = lent;

/** A face is drawn again once the camera is this far from where it was drawn, in metres. */
const MOST_DRIFT = 0.05;
/** After a jump this long, in metres, the old faces are of no use. */
const JUMP = 20;
const SMALLEST_SIZE = 64;

interface Face {
  readonly origin: readonly number[];
  readonly shows: string;
}

/** What a face is drawn with. */
export interface Surroundings {
  readonly passes: readonly Pass[];
  readonly lights: () => SceneLights;
  /** It differs whenever a face would. */
  readonly state: string;
}

/**
 * The lit scene all round a camera, with its distances. The faces are drawn in turn, each from where the camera then
 * is, so together they need not make a whole cube.
 */
export class SurroundCube {
  readonly texture: GpuTexture;
  readonly #frame: Frame;
  readonly #uniforms;
  readonly #faces: (Face | undefined)[] = FACE_AXES.map(() => undefined);
  #turn = 0;
  #drawnAt = -Infinity;

  /** A face needs no more texels for each degree than the picture has. */
  static sizeFor({ view: { frustum } }: Frame, { surroundSize }: IndirectPreset): number {
    return lent.clamp(SMALLEST_SIZE * Math.ceil(frustum.height / SMALLEST_SIZE), SMALLEST_SIZE, surroundSize);
  }

  constructor({ gpu, scene }: Frame, size: number) {
    const shape = { width: size, height: size, layers: FACE_AXES.length, format: RADIANCE.format };
    this.texture = gpu.texture('surround cube', { ...shape, usage: TEXTURE.sampled | TEXTURE.copyTarget });
    this.#frame = new lent.Frame(gpu, scene, 'surround face');
    this.#uniforms = new Uniforms(gpu, SURROUND, 'surround cube');
  }

  /** Draws the next face that is out of date, if it is time to. With `framesPerFace` of 0, it draws them all. */
  update(camera: CameraFrame, surroundings: Surroundings, framesPerFace: number): void {
    const { origin, scene, continues } = camera;
    const driftOf = (face: Face | undefined): number =>
      face ? Math.hypot(...origin.map((part, axis) => part - face.origin[axis])) : Infinity;
    const hasJumped = this.#faces.every((face) => !face || (!continues && driftOf(face) > JUMP));
    for (let turns = 0; turns < FACE_AXES.length; turns++) {
      if (!hasJumped && scene.updates - this.#drawnAt < framesPerFace) return;
      const index = this.#turn++ % FACE_AXES.length;
      const face = this.#faces[index];
      if (face?.shows !== surroundings.state || driftOf(face) > MOST_DRIFT) this.#draw(camera, index, surroundings);
    }
  }

  /** Where its faces were drawn from, as `frame` sees it. */
  uniformsFor({ origin }: Frame): GPUBuffer {
    for (const [index, face] of this.#faces.entries()) {
      this.#uniforms.set({ origins: origin.map((part, axis) => (face?.origin[axis] ?? part) - part) }, index);
    }
    return this.#uniforms.upload();
  }

  free(): void {
    const { gpu } = this.#frame;
    this.#frame.free();
    gpu.free(this.texture);
    gpu.free(this.#uniforms.buffer);
  }

  #draw(
    { gpu, scene, settings, view, origin, time }: CameraFrame,
    index: number,
    { passes, lights, state }: Surroundings,
  ): void {
    const frame = this.#frame;
    const { width, height } = this.texture;
    const frustum = { ...view.frustum, ...FACE_AXES[index], halfHeight: FACE_SLOPE, width, height };
    frame.begin({ settings, frustum, time, lights });
    frame.run(passes, 'gbuffer', 'blended');
    const layer = { texture: this.texture.handle, origin: [0, 0, index] };
    gpu.encoder.copyTextureToTexture({ texture: frame.color.handle }, layer, [width, height]);
    // The next view reuses this one's lists.
    gpu.submit();
    this.#faces[index] = { origin, shows: state };
    this.#drawnAt = scene.updates;
  }
}
