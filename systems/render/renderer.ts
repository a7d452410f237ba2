import { activeCamera, CameraCut } from '../../components/camera.js';
import { RecordedLines } from '../../components/debug-lines.js';
import type { RenderSettingsState, ViewName } from '../../components/render-settings.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { EventReader } from '../../engine/ecs/keys.js';
import type { World } from '../../engine/ecs/world.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';
import { cameraFrustum, follows } from './camera.js';
import type { SceneLights } from './lighting/light-uniforms.js';
import { Lighting } from './lighting/lighting.js';
import { MAX_SIDE, type Output, type Size } from './output.js';
import { LinePass } from './passes/lines.js';
import { type Frame, present, type Screen } from './passes/tone-map.js';
import { PRESETS } from './quality.js';
import { Scene } from './scene/scene.js';
import type { Frustum } from './view.js';
import { ViewRenderer } from './view-renderer.js';

/** Draws a world on one device. All that it holds comes from the world, so a lost device needs only a new one. */
export class Renderer {
  readonly gpu: Gpu;
  readonly scene: Scene;
  /** The latest that was drawn, and the size that it was shown at. */
  latest: { readonly frame: Frame; readonly size: Size } | undefined;
  readonly #world: World;
  readonly #lighting: Lighting;
  readonly #camera: ViewRenderer;
  readonly #probes: ViewRenderer;
  readonly #lines: LinePass;
  readonly #cuts: EventReader<void>;
  /** What the previous frame showed, if it was drawn. */
  #shown: { camera: Entity; frustum: Frustum; view: ViewName } | undefined;
  #lit = false;

  constructor(gpu: Gpu, world: World) {
    this.gpu = gpu;
    this.#world = world;
    this.scene = new Scene(gpu, world);
    this.#lighting = new Lighting(gpu, world, this.scene);
    this.#camera = new ViewRenderer(gpu, this.scene, 'camera');
    this.#probes = new ViewRenderer(gpu, this.scene, 'probe face');
    this.#lines = new LinePass(gpu);
    this.#cuts = world.reader(CameraCut);
  }

  /** Whether later frames will look different though the world stays the same. */
  get busy(): boolean {
    return this.#lighting.loadingSky || (this.#lit && this.#lighting.capturing);
  }

  render(settings: RenderSettingsState, output: Output, size: Size, time: number): void {
    const { anisotropy } = PRESETS[settings.quality];
    this.scene.filtering.anisotropy = this.gpu.adapter?.software ? anisotropy.software : anisotropy.hardware;
    this.scene.update();
    try {
      this.#draw(settings, output, size, time);
    } finally {
      this.scene.endFrame();
    }
  }

  /** Puts the latest frame on a screen, with its debug lines. */
  show(frame: Frame, screen: Screen): void {
    present(this.gpu, frame, screen);
    this.#lines.draw(frame, screen);
  }

  #draw(settings: RenderSettingsState, output: Output, size: Size, time: number): void {
    const shown = this.#cuts.read().length > 0 ? undefined : this.#shown;
    this.#shown = undefined;
    this.#lighting.read(settings);
    const camera = settings.draw === 'none' ? undefined : activeCamera(this.#world);
    this.#lit = camera !== undefined;
    if (camera === undefined) return;

    const scale = Math.min(settings.renderScale, MAX_SIDE / Math.max(size.width, size.height));
    const [width, height] = [size.width, size.height].map((side) => Math.max(1, Math.round(side * scale)));
    const frustum = cameraFrustum(this.#world, camera, width, height);
    const continues = shown?.camera === camera && shown.view === settings.view && follows(frustum, shown.frustum);
    const drawFace = (face: Frustum, light: SceneLights): GpuTexture => this.#probes.drawPlain(face, light, time);
    const sceneLights = this.#lighting.prepare({ settings, camera: frustum, time, continues, drawFace });
    if (settings.draw === 'probes') return;

    const frame = this.#camera.draw(frustum, sceneLights, time, continues);
    this.#lines.upload(this.#world.resource(RecordedLines), frustum);
    this.show(frame, output.screen(this.gpu, size));
    this.latest = { frame, size: { ...size } };
    this.#shown = { camera, frustum, view: settings.view };
  }

  dispose(): void {
    this.scene.detach();
    this.#lighting.detach();
    this.#cuts.close();
    this.gpu.dispose();
  }
}
