import type { Frustum, RenderFrame, RenderPass } from '../../../components/render-features.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import { cameraFrameOf } from './render-scene.js';

/**
 * A further view of the scene, in the light and shadows of a camera's frame. Use it in that frame's `shadows` phase,
 * after the pass "shadows".
 * @experimental
 */
export class SceneView {
  readonly #frame: Frame;
  readonly #name: string;

  constructor(frame: RenderFrame, name: string) {
    const { gpu, scene } = cameraFrameOf(frame);
    this.#frame = new lent.Frame(gpu, scene, name);
    this.#name = name;
  }

  /** Draws the lit scene, as for a probe's face. Returns radiance, with the distance in its alpha, until the next call. */
  draw(camera: RenderFrame, frustum: Frustum): GpuTexture {
    const inFaces = cameraFrameOf(camera).passes.filter(({ probes }) => probes);
    this.#begin(camera, frustum).run(inFaces, 'gbuffer', 'blended');
    // The next view reuses this one's lists.
    camera.gpu.submit();
    return this.#frame.color;
  }

  /** Runs draws and dispatches of your own, whose `view` is this one. Their `lights` have no supplied parts. */
  run(camera: RenderFrame, frustum: Frustum, run: RenderPass['run']): void {
    this.#begin(camera, frustum).run([{ name: this.#name, phase: 'lighting', run }], 'lighting');
  }

  free(): void {
    this.#frame.free();
  }

  #begin(camera: RenderFrame, frustum: Frustum): Frame {
    const cameraFrame = cameraFrameOf(camera);
    const { settings, time, lighting, shadows } = cameraFrame;
    const lights = (): ReturnType<typeof lighting.forCamera> => ({
      ...lighting.forCamera(shadows),
      showsSunDisc: false,
    });
    this.#frame.begin({ settings, frustum, time, cameraFrame, lights });
    return this.#frame;
  }
}
