import { vec3 } from 'gl-matrix';
import type { RenderSettingsState } from '../../../components/render-settings.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { PRESETS } from '../quality.js';
import type { Scene } from '../scene/scene.js';
import type { Frustum } from '../view.js';
import { createEnvironment, FACES } from './cubes.js';
import type { SceneLights } from './light-uniforms.js';
import { type Directional, directionalLights, LocalLights } from './lights.js';
import { ProbeCapture } from './probe-capture.js';
import { integrateReflectance } from './reflectance.js';
import { type ShadowFrame, Shadows } from './shadows.js';
import { SkyLight } from './sky.js';
import { type Volume, Volumes } from './volumes.js';

interface LightingFrame {
  readonly settings: RenderSettingsState;
  readonly camera: Frustum;
  readonly time: number;
  readonly continues: boolean;
  /** Draws one face of a probe. */
  readonly drawFace: (frustum: Frustum, sceneLights: SceneLights) => GpuTexture;
}

/** Probes are captured again when the sun's light has changed by this share. */
const SUN_CHANGE = 0.01;

/** Everything that lights a world: the sky, lights, shadows and probes. */
export class Lighting {
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #sky: SkyLight;
  readonly #shadows: Shadows;
  readonly #volumes: Volumes;
  readonly #capture: ProbeCapture;
  readonly #localLights = new LocalLights();
  #reflectance: GPUTextureView | undefined;
  #environment: GpuTexture | undefined;
  #cubeCount = 0;
  #capturedSun: Readonly<vec3> = [0, 0, 0];

  constructor(gpu: Gpu, world: World, scene: Scene) {
    this.#gpu = gpu;
    this.#world = world;
    this.#sky = new SkyLight(gpu);
    this.#shadows = new Shadows(gpu, scene);
    this.#volumes = new Volumes(world);
    this.#capture = new ProbeCapture(gpu);
  }

  get loadingSky(): boolean {
    return this.#sky.loading;
  }

  get capturing(): boolean {
    return this.#capture.isBusy(this.#volumes.resident);
  }

  /** Call it in every frame, drawn or not. */
  read(settings: RenderSettingsState): void {
    this.#shadows.noteChanges();
    this.#volumes.read();
    this.#sky.read(this.#world, PRESETS[settings.quality].skySize);
  }

  /** Brings the sky, the shadows and the probes up to date, and gives the light for the camera. */
  prepare({ settings, camera, time, continues, drawFace }: LightingFrame): SceneLights {
    const preset = PRESETS[settings.quality];
    const [given, ...others] = directionalLights(this.#world) as (Directional | undefined)[];
    const sun = given && { ...given, color: this.#sky.tinted(given) };
    const environment = this.#prepareEnvironment(settings, camera, given);
    const shining = settings.shadows && sun?.color.some((part) => part > 0);
    const shadowFrame: ShadowFrame = { sun: shining ? sun : undefined, camera, preset, time, continues };
    this.#shadows.draw(shadowFrame);
    this.#localLights.read(this.#world, settings.exposure);
    this.#reflectance ??= integrateReflectance(this.#gpu);
    const common = {
      settings,
      directionals: sun ? [sun, ...(others as Directional[])] : [],
      localLights: this.#localLights,
      shadowMaps: this.#shadows.maps,
      environment,
      background: (this.#sky.background as GpuTexture).part({ dimension: 'cube' }),
      reflectance: this.#reflectance,
    };

    const draw = (frustum: Frustum, volume: Volume): GpuTexture => {
      const sphere = { centre: frustum.origin, radius: vec3.length(volume.values.size) + 1 };
      const cascades = this.#shadows.drawAround(sphere, shadowFrame);
      return drawFace(frustum, { ...common, cascades, probeRanks: this.#volumes.ranks(true), showsSunDisc: false });
    };
    const faces = settings.draw === 'probes' ? FACES.length : 1;
    for (let face = 0; face < faces && !this.loadingSky; face++) {
      if (!this.#capture.step(this.#volumes.resident, environment, draw)) break;
    }
    const { cascades } = this.#shadows;
    return { ...common, cascades, probeRanks: this.#volumes.ranks(false), showsSunDisc: this.#sky.followsSun };
  }

  detach(): void {
    this.#volumes.detach();
  }

  #prepareEnvironment(settings: RenderSettingsState, camera: Frustum, sun: Directional | undefined): GpuTexture {
    const { probeSize, residentProbes, skySize } = PRESETS[settings.quality];
    const volumes = this.#volumes;
    // Room for probes is taken when the first appears.
    const cubeCount = volumes.count > 0 || this.#cubeCount > 1 ? 1 + residentProbes : 1;
    if (this.#environment?.width !== probeSize || cubeCount !== this.#cubeCount) {
      this.#gpu.free(this.#environment);
      this.#environment = createEnvironment(this.#gpu, probeSize, cubeCount);
      this.#cubeCount = cubeCount;
      volumes.chooseResidents(camera.origin, 0);
    }
    volumes.chooseResidents(camera.origin, settings.probes ? cubeCount - 1 : 0);

    const sunlight = vec3.scale([0, 0, 0], sun?.direction ?? [0, 0, 0], vec3.length(sun?.color ?? [0, 0, 0]));
    const sunChanged = vec3.distance(sunlight, this.#capturedSun) > SUN_CHANGE * vec3.length(sunlight);
    if (this.#sky.draw(this.#environment, skySize, sun) || sunChanged) {
      this.#capturedSun = sunlight;
      for (const volume of volumes.resident) volume.outdate();
    }
    return this.#environment;
  }
}
