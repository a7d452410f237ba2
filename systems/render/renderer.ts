import { activeCamera, CameraCut } from '../../components/camera.js';
import { RecordedLines } from '../../components/debug-lines.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { EventReader } from '../../engine/ecs/keys.js';
import type { World } from '../../engine/ecs/world.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { Texture } from '../../engine/gpu/texture.js';
import { cameraLens, follows } from './camera.js';
import { Lighting } from './lighting/lighting.js';
import type { Illumination } from './lighting/picture-light.js';
import { MAX_SIDE, type Output, type Size } from './output.js';
import { LinePass } from './passes/lines.js';
import { type Frame, present, type Screen } from './passes/present.js';
import { Picture } from './picture.js';
import { Scene } from './scene/scene.js';
import { PRESETS, type RenderSettingsState, type ViewName } from './settings.js';
import type { Lens } from './view.js';

/** Draws a world on one device. All that it holds comes from the world, so a lost device needs only a new one. */
export class Renderer {
  readonly gpu: Gpu;
  readonly scene: Scene;
  /** The latest that was drawn, and the size that it was shown at. */
  latest: { readonly frame: Frame; readonly size: Size } | undefined;
  readonly #world: World;
  readonly #lighting: Lighting;
  readonly #camera: Picture;
  readonly #probes: Picture;
  readonly #lines: LinePass;
  readonly #cuts: EventReader<void>;
  /** What the previous frame showed, if it was drawn. */
  #shown: { camera: Entity; lens: Lens; view: ViewName } | undefined;
  #lit = false;

  constructor(gpu: Gpu, world: World) {
    this.gpu = gpu;
    this.#world = world;
    this.scene = new Scene(gpu, world);
    this.#lighting = new Lighting(gpu, world, this.scene);
    this.#camera = new Picture(gpu, this.scene, 'camera');
    this.#probes = new Picture(gpu, this.scene, 'probe face');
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
    const lens = cameraLens(this.#world, camera, width, height);
    const continues = shown?.camera === camera && shown.view === settings.view && follows(lens, shown.lens);
    const drawFace = (face: Lens, light: Illumination): Texture => this.#probes.drawPlain(face, light, time);
    const illumination = this.#lighting.prepare({ settings, camera: lens, time, continues, drawFace });
    if (settings.draw === 'probes') return;

    const frame = this.#camera.draw(lens, illumination, time, continues);
    this.#lines.upload(this.#world.resource(RecordedLines), lens);
    this.show(frame, output.screen(this.gpu, size));
    this.latest = { frame, size: { ...size } };
    this.#shown = { camera, lens, view: settings.view };
  }

  dispose(): void {
    this.scene.detach();
    this.#lighting.detach();
    this.#cuts.close();
    this.gpu.dispose();
  }
}
