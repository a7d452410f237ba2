import { MAX_TEXTURE_SIDE } from '../../assets/geometry/render-texture.js';
import { type CameraArea, cameraArea } from '../../components/camera.js';
import type { RenderSettingsState } from '../../components/render-settings.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';
import { cameraFrustum, follows } from './camera.js';
import { Frame } from './frame.js';
import type { Lighting } from './lighting/lighting.js';
import { Shadows } from './lighting/shadows.js';
import type { Screen } from './output.js';
import { jitterOf } from './passes/taa.js';
import type { Scene } from './scene/scene.js';

/** A camera's frame: its targets, its shadow maps, and what it remembers of the frame before. */
export class CameraFrame extends Frame {
  readonly shadows: Shadows;
  /** The pixels of the picture, or of its texture, that it fills. */
  area!: CameraArea;
  /** Whether this is the camera that probes are chosen and captured for. */
  isPrimary = false;
  /** The radiance that the tone map was given. */
  finalRadiance!: GpuTexture;
  /**
   * The draws that put it on the screen, which a capture repeats. It is set only where they can go straight there: with
   * one camera that fills the picture, and no plugin's pass after them.
   */
  screenDraws: ((screen: Screen) => void)[] | undefined;
  readonly lighting: Lighting;
  #shownView: RenderSettingsState['view'] | undefined;
  #frames = 0;

  constructor(gpu: Gpu, scene: Scene, lighting: Lighting) {
    super(gpu, scene, 'camera');
    this.shadows = new Shadows(gpu, scene);
    this.lighting = lighting;
  }

  /** `isCut` says that nothing of the last frame may be used. */
  beginCamera(world: World, camera: Entity, settings: RenderSettingsState, time: number, isCut: boolean): void {
    this.area = cameraArea(world, camera);
    const sides = [this.area.width, this.area.height];
    const scale = Math.min(settings.renderScale, MAX_TEXTURE_SIDE / Math.max(...sides));
    const [width, height] = sides.map((side) => Math.max(1, Math.round(side * scale)));
    const frustum = cameraFrustum(world, camera, width, height);
    const continues =
      !isCut && this.camera === camera && this.#shownView === settings.view && follows(frustum, this.view.frustum);
    this.isPrimary = false;
    this.screenDraws = undefined;
    this.#shownView = settings.view;
    this.#frames = continues ? this.#frames + 1 : 0;
    const jitter = settings.antialias ? jitterOf(this.#frames) : undefined;
    const lights = (): ReturnType<Lighting['forCamera']> => this.lighting.forCamera(this.shadows);
    this.begin({ settings, frustum, camera, lights, time, frame: this.#frames, jitter, continues });
  }

  /** Draws on the finished picture: later on the screen itself if it may, or else now on the colour. */
  present(draw: (screen: Screen) => void): void {
    if (this.screenDraws) this.screenDraws.push(draw);
    else draw(this.color);
  }

  override free(): void {
    super.free();
    this.shadows.free();
  }
}
