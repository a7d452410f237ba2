import type { RenderFrame } from '../../../components/render-features.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { clamp, SceneView, sceneOf, TEXTURE, Uniforms } from './api.js';
import type { IndirectPreset } from './layout.js';
import { FACE_AXES, FACE_SLOPE, SURROUND } from './world-rays.wgsl.js';

/** A face is drawn again once the camera is this far from where it was drawn, in metres. */
const MOST_DRIFT = 0.05;
/** After a jump this long, in metres, the old faces are of no use. */
const JUMP = 20;
/** A gradual change of light has a face drawn once in this many frames. */
const FRAMES_PER_LEISURELY_FACE = 48;
const SMALLEST_SIZE = 64;

interface Face {
  readonly origin: readonly number[];
  readonly shows: string;
  readonly lightDrifts: number;
}

/**
 * The lit scene all round a camera, with its distances. The faces are drawn in turn, each from where the camera then
 * is, so together they need not make a whole cube.
 */
export class SurroundCube {
  readonly texture: GpuTexture;
  readonly #gpu: Gpu;
  readonly #view: SceneView;
  readonly #uniforms;
  readonly #faces: (Face | undefined)[] = FACE_AXES.map(() => undefined);
  #turn = 0;
  #drawnAt = -Infinity;

  /** A face needs no more texels for each degree than the picture has. */
  static sizeFor({ frustum }: RenderFrame, { surroundSize }: IndirectPreset): number {
    return clamp(SMALLEST_SIZE * Math.ceil(frustum.height / SMALLEST_SIZE), SMALLEST_SIZE, surroundSize);
  }

  constructor(frame: RenderFrame, size: number) {
    const { gpu } = frame;
    const shape = { width: size, height: size, layers: FACE_AXES.length, format: 'rgba16float' } as const;
    this.texture = gpu.texture('surround cube', { ...shape, usage: TEXTURE.sampled | TEXTURE.copyTarget });
    this.#gpu = gpu;
    this.#view = new SceneView(frame, 'surround face');
    this.#uniforms = new Uniforms(gpu, SURROUND, 'surround cube');
  }

  /** Draws the next face that is out of date, if it is time to. `state` differs whenever a face would. With `framesPerFace` of 0, it draws them all. */
  update(camera: RenderFrame, state: string, framesPerFace: number): void {
    const { origin, continues } = camera;
    const { updates, lightDrifts } = sceneOf(camera);
    const driftOf = (face: Face | undefined): number =>
      face ? Math.hypot(...origin.map((part, axis) => part - face.origin[axis])) : Infinity;
    const hasJumped = this.#faces.every((face) => !face || (!continues && driftOf(face) > JUMP));
    for (let turns = 0; turns < FACE_AXES.length; turns++) {
      if (!hasJumped && updates - this.#drawnAt < framesPerFace) return;
      const index = this.#turn++ % FACE_AXES.length;
      const face = this.#faces[index];
      const mayWait = framesPerFace > 0 && updates - this.#drawnAt < FRAMES_PER_LEISURELY_FACE;
      if (face?.shows === state && driftOf(face) <= MOST_DRIFT && (mayWait || face.lightDrifts === lightDrifts))
        continue;
      this.#draw(camera, index);
      this.#faces[index] = { origin, shows: state, lightDrifts };
      this.#drawnAt = updates;
    }
  }

  /** Where its faces were drawn from, as `frame` sees it. */
  uniformsFor({ origin }: RenderFrame): GPUBuffer {
    for (const [index, face] of this.#faces.entries()) {
      this.#uniforms.set({ origins: origin.map((part, axis) => (face?.origin[axis] ?? part) - part) }, index);
    }
    return this.#uniforms.upload();
  }

  free(): void {
    this.#view.free();
    this.#gpu.free(this.texture);
    this.#gpu.free(this.#uniforms.buffer);
  }

  #draw(camera: RenderFrame, index: number): void {
    const { width, height, handle } = this.texture;
    const face = this.#view.draw(camera, {
      ...camera.frustum,
      ...FACE_AXES[index],
      halfHeight: FACE_SLOPE,
      width,
      height,
    });
    this.#gpu.encoder.copyTextureToTexture({ texture: face.handle }, { texture: handle, origin: [0, 0, index] }, [
      width,
      height,
    ]);
  }
}
