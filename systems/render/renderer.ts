import { Camera, CameraCut, drawnCameras } from '../../components/camera.js';
import { fillMipmaps } from '../../components/images.js';
import { RenderFeatures } from '../../components/render-features.js';
import type { RenderSettingsState } from '../../components/render-settings.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { EventReader } from '../../engine/ecs/keys.js';
import type { World } from '../../engine/ecs/world.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';
import { createPassList } from './built-in-passes.js';
import { CameraFrame } from './camera-frame.js';
import { Lighting } from './lighting/lighting.js';
import { LineOverlay } from './lines/overlay.js';
import { ON_DEMAND } from './on-demand.js';
import type { Output, Screen, Size } from './output.js';
import type { Pass, PassList } from './pass-list.js';
import { compose } from './passes/compose.js';
import { PRESETS } from './quality.js';
import { Scene } from './scene/scene.js';

/** A finished frame, which can be put on any screen of its size. */
interface Finished {
  readonly size: Size;
  /** With `linear`, as radiance before bloom, exposure and the tone map. */
  show(screen: Screen, linear?: boolean): void;
}

/** Whichever camera fills the picture uses one frame, so that a change of camera allocates nothing. */
const WHOLE_PICTURE = -1;

/** A frame on a canvas uploads this much of loaded models' images, which is a square of 1,024 twice. */
const UPLOAD_BYTES = 8 * 2 ** 20;

/** Draws a world on one device. All that it holds comes from the world, so a lost device needs only a new one. */
export class Renderer {
  readonly gpu: Gpu;
  readonly scene: Scene;
  latest: Finished | undefined;
  readonly #world: World;
  readonly #lighting: Lighting;
  readonly #passes: PassList;
  /** By camera. */
  readonly #frames = new Map<Entity, CameraFrame>();
  readonly #cuts: EventReader<void>;
  /** Whether the previous frame was drawn to its end. */
  #wasDrawn = false;
  #lit = false;
  /** The latest update in which the scene was settling. */
  #settledAt = -1;

  constructor(gpu: Gpu, world: World) {
    this.gpu = gpu;
    this.#world = world;
    this.scene = new Scene(gpu, world);
    this.#lighting = new Lighting(gpu, world, this.scene);
    this.#passes = createPassList(gpu, this.#lighting, world.resource(LineOverlay));
    this.#cuts = world.reader(CameraCut);
  }

  /** Whether later frames will look different though the world stays the same. */
  get busy(): boolean {
    const isLoading = ON_DEMAND.some((part) => part.isLoading);
    return isLoading || this.scene.busy || this.#lighting.loadingSky || (this.#lit && this.#lighting.capturing);
  }

  render(settings: RenderSettingsState, output: Output, size: Size, time: number): void {
    const { anisotropy } = PRESETS[settings.quality];
    this.scene.filtering.anisotropy = this.gpu.adapter?.software ? anisotropy.software : anisotropy.hardware;
    // Offscreen, the first frame may be the one that is kept.
    this.scene.materials.bytesPerFrame = output.isLive && settings.draw === 'all' ? UPLOAD_BYTES : Infinity;
    this.scene.update(time);
    try {
      this.#draw(settings, output, size, time);
    } finally {
      this.scene.endFrame();
    }
  }

  dispose(): void {
    this.scene.detach();
    this.#lighting.detach();
    this.#cuts.close();
    this.gpu.dispose();
  }

  #draw(settings: RenderSettingsState, output: Output, size: Size, time: number): void {
    const isCut = this.#cuts.read().length > 0 || !this.#wasDrawn;
    this.#wasDrawn = false;
    for (const listener of this.scene.shadowChanges.listeners) listener();
    this.#lighting.read(settings);
    const frames = settings.draw === 'none' ? [] : this.#beginFrames(settings, time, isCut);
    this.#lit = frames.length > 0;
    if (!this.#lit) return;

    const lostFeature = this.#passes.update(this.#world.resource(RenderFeatures).all);
    const passes = this.#passesFor(settings);
    const primary = frames.find(({ camera }) => !this.#textureOf(camera as Entity)) ?? frames[0];
    primary.isPrimary = true;
    const { updates } = this.scene;
    if (settings.draw === 'probes') this.#settledAt = updates;
    // Only the primary camera is drawn while the scene settles, so the others catch up in the frame after.
    for (const frame of frames) frame.isSettling = updates - this.#settledAt <= (frame.isPrimary ? 0 : 1);
    primary.run(passes, 'prepare');
    if (settings.draw === 'probes') {
      primary.run(passes, 'shadows');
      return;
    }

    this.latest = undefined;
    for (const [key, frame] of this.#frames) {
      if (frames.includes(frame)) continue;
      frame.free();
      this.#frames.delete(key);
    }
    this.latest = this.#drawCameras(frames, passes, { ...size });
    this.latest.show(output.screen(this.gpu, size));
    if (lostFeature) for (const frame of frames) frame.trim();
    this.#wasDrawn = true;
  }

  #beginFrames(settings: RenderSettingsState, time: number, isCut: boolean): CameraFrame[] {
    const world = this.#world;
    const { viewport, target } = world.store(Camera);
    // A camera whose texture no material shows has nothing to draw for.
    const cameras = drawnCameras(world).filter((camera) => !target[camera] || this.#textureOf(camera));
    return cameras.map((camera) => {
      const key = viewport[camera] || target[camera] ? camera : WHOLE_PICTURE;
      const frame = this.#frames.get(key) ?? new CameraFrame(this.gpu, this.scene, this.#lighting);
      this.#frames.set(key, frame);
      frame.beginCamera(world, camera, settings, time, isCut);
      return frame;
    });
  }

  /** A debug view shows what the renderer found, so effects leave it alone. */
  #passesFor({ view }: RenderSettingsState): readonly Pass[] {
    const isEffect = (pass: Pass): boolean => (pass.phase === 'hdr' || pass.phase === 'display') && !pass.isBuiltIn;
    return view === 'final' ? this.#passes.ordered : this.#passes.ordered.filter((pass) => !isEffect(pass));
  }

  #drawCameras(frames: readonly CameraFrame[], passes: readonly Pass[], size: Size): Finished {
    const { gpu } = this;
    const onScreen = frames.filter(({ camera }) => !this.#textureOf(camera as Entity));
    const isDirect =
      onScreen.length === 1 &&
      onScreen[0] === this.#frames.get(WHOLE_PICTURE) &&
      passes.every((pass) => pass.phase !== 'display' || pass.isBuiltIn);
    const screenDraws: NonNullable<CameraFrame['screenDraws']> = [];
    for (const [index, frame] of frames.entries()) {
      // A uniform buffer has one value for each submission, and passes use theirs for every camera.
      if (index > 0) gpu.submit();
      const texture = this.#textureOf(frame.camera as Entity);
      if (isDirect && !texture) frame.screenDraws = screenDraws;
      frame.run(passes, 'shadows', texture ? 'hdr' : 'display');
      if (!texture) continue;
      const finest = { view: texture.level(0), format: texture.format };
      compose(gpu, [{ image: frame.color, area: frame.area }], finest);
      fillMipmaps(gpu, texture);
    }
    const radiances = onScreen.map(({ finalRadiance, area }) => ({ image: finalRadiance, area }));
    const colors = onScreen.map(({ color, area }) => ({ image: color, area }));
    return {
      size,
      show(screen, linear) {
        if (linear || !isDirect) compose(gpu, linear ? radiances : colors, screen);
        else for (const draw of screenDraws) draw(screen);
      },
    };
  }

  #textureOf(camera: Entity): GpuTexture | undefined {
    const image = this.#world.store(Camera).target[camera];
    return image ? this.scene.materials.textureOf(image) : undefined;
  }
}
