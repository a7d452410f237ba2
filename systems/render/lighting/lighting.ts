import { vec3 } from 'gl-matrix';
import { FogVolume } from '../../../components/fog.js';
import type { RenderSettingsState } from '../../../components/render-settings.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { clamp } from '../../../engine/math/scalar.js';
import type { CameraFrame } from '../camera-frame.js';
import { Frame } from '../frame.js';
import { air, indirect, lamps, sunShadows } from '../on-demand.js';
import { PRESETS } from '../quality.js';
import type { Scene } from '../scene/scene.js';
import type { Frustum } from '../view.js';
import { createEnvironment, FACES } from './cubes.js';
import type { SceneLights } from './light-uniforms.js';
import { type Directional, directionalLights, hasLamps } from './lights.js';
import { ProbeCapture } from './probe-capture.js';
import { integrateReflectance } from './reflectance.js';
import type { Shadows } from './shadows.js';
import { SkyLight } from './sky.js';
import { SunPace } from './sun-pace.js';
import { type Volume, Volumes } from './volumes.js';

/** The directional lights count as changed when they differ by this share. */
const SUN_CHANGE = 0.01;
/** The sky follows a gliding sun once in so many frames, and bounced light and probes follow any gradual change. */
const FRAMES_PER = { sky: 48, drift: 192 } as const;
/** The shadow maps of any camera but the primary one have at most this many texels along a side for each of its pixels. */
const SHADOW_TEXELS_PER_PIXEL = 2;
const SMALLEST_SHADOW_SIZE = 512;

/** Everything that lights a world: the sky, lights, shadows and probes. */
export class Lighting {
  readonly volumes: Volumes;
  readonly capture: ProbeCapture;
  /** It rises when the sky or a directional light changes. */
  changes = 0;
  /** How many of those were gradual. */
  drifts = 0;
  readonly pace = new SunPace();
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #sky: SkyLight;
  readonly #probeFrame: Frame;
  #reflectance: GPUTextureView | undefined;
  #environment: GpuTexture | undefined;
  /** What all the views of this frame share. */
  #common!: Omit<SceneLights, 'cascades' | 'shadowMaps' | 'probeRanks' | 'showsSunDisc'>;
  #cubeCount = 0;
  /** Whether a lamp waits for its first shadow map. */
  #owesShadows = false;
  #shining: number[] = [];
  /** The lights that the sky was last given, and how many frames ago. */
  #shown: readonly Directional[] = [];
  #shownFrames = 0;
  /** The frames for which a gradual change has been waiting, or 0. */
  #driftFrames = 0;

  constructor(gpu: Gpu, world: World, scene: Scene) {
    this.#gpu = gpu;
    this.#world = world;
    this.#sky = new SkyLight(gpu);
    this.#probeFrame = new Frame(gpu, scene, 'probe face');
    this.volumes = new Volumes(world);
    this.capture = new ProbeCapture(gpu);
  }

  get sky(): SkyLight {
    return this.#sky;
  }

  get loadingSky(): boolean {
    return this.#sky.loading;
  }

  get capturing(): boolean {
    return this.#owesShadows || this.capture.isBusy(this.volumes.resident);
  }

  /** Call it in every frame, drawn or not. */
  read(settings: RenderSettingsState): void {
    this.volumes.read();
    if (settings.bouncedLight || settings.probes) indirect.want();
    if (hasLamps(this.#world)) lamps.want();
    if (settings.fog || this.#world.query(FogVolume).length) air.want();
    this.#sky.read(this.#world, PRESETS[settings.quality].skySize);
  }

  /** Reads the lights, brings the sky up to date, and chooses the probes that are near the camera. */
  prepare({ settings, view, continues }: CameraFrame): void {
    this.#owesShadows = false;
    const directionals = directionalLights(this.#world);
    const [given, ...others] = directionals;
    this.pace.follow(given, continues);
    if (++this.#shownFrames >= FRAMES_PER.sky || !this.pace.mayKeep(this.#shown[0]?.direction)) {
      this.#shown = directionals;
      this.#shownFrames = 0;
    }
    const environment = this.#prepareEnvironment(settings, view.frustum, this.#shown, continues);
    this.#reflectance ??= integrateReflectance(this.#gpu);
    this.#common = {
      settings,
      directionals: given ? [{ ...given, color: this.#sky.tinted(given) }, ...others] : [],
      environment,
      background: (this.#sky.background as GpuTexture).part({ dimension: 'cube' }),
      reflectance: this.#reflectance,
    };
  }

  drawShadows(frame: CameraFrame): void {
    const { shadows, settings, view, time, continues, area, isPrimary } = frame;
    const { shadowSize } = PRESETS[settings.quality];
    const needed = 2 ** Math.ceil(Math.log2(SHADOW_TEXELS_PER_PIXEL * Math.max(area.width, area.height)));
    const size = isPrimary ? shadowSize : clamp(needed, SMALLEST_SHADOW_SIZE, shadowSize);
    const preset = { ...PRESETS[settings.quality], shadowSize: size };
    shadows.draw({ sun: this.#shiningSun(), camera: view.frustum, preset, time, continues, pace: this.pace });
    if (shadows.cascades.length > 0 && (shadows.fallsShort || settings.quality !== 'low')) sunShadows.want();
    sunShadows.module?.drawHorizon(frame, this.pace);
  }

  softenSun(frame: Frame): void {
    // Not by whether it shines now, or every lit shader would be compiled again at sunset.
    if (this.#common.directionals[0]?.castShadow) sunShadows.module?.supplySoftSun(frame);
  }

  drawLampShadows(frame: CameraFrame): void {
    if (lamps.module?.drawLampShadows(frame)) this.#owesShadows = true;
  }

  /** Draws the next face that a probe is owed, or while the scene settles, the next six. */
  captureProbes(cameraFrame: CameraFrame): void {
    const { shadows, settings, time, isPrimary, passes } = cameraFrame;
    if (isPrimary) indirect.module?.refreshVolumes(cameraFrame);
    const frame = this.#probeFrame;
    const drawFace = (frustum: Frustum, volume: Volume): GpuTexture => {
      const sphere = { centre: frustum.origin, radius: vec3.length(volume.values.size) + 1 };
      const cascades = shadows.drawAround(sphere, this.#shiningSun(), time);
      const own = {
        cascades,
        shadowMaps: shadows.maps,
        probeRanks: this.volumes.ranks(true),
        showsSunDisc: false,
        isCapture: true,
      };
      frame.begin({ settings, frustum, time, cameraFrame, lights: () => ({ ...this.#common, ...own }) });
      const inProbes = passes.filter(({ probes }) => probes);
      frame.run(inProbes, 'gbuffer', 'blended');
      return frame.color;
    };
    // A probe would keep the light of a lamp that has no shadow yet.
    if (this.#owesShadows) return;
    const faces = settings.draw === 'probes' ? FACES.length : 1;
    for (let face = 0; face < faces && isPrimary && !this.loadingSky && !lamps.isLoading && !air.isLoading; face++) {
      if (!this.capture.step(this.volumes.resident, this.#common.environment, drawFace)) break;
    }
  }

  forCamera({ cascades, maps }: Shadows): SceneLights {
    const probeRanks = this.volumes.ranks(false);
    return { ...this.#common, cascades, shadowMaps: maps, probeRanks, showsSunDisc: this.#sky.followsSun };
  }

  detach(): void {
    this.volumes.detach();
  }

  #shiningSun(): Directional | undefined {
    const sun = this.#common.directionals.at(0);
    return this.#common.settings.shadows && sun?.color.some((part) => part > 0) ? sun : undefined;
  }

  #prepareEnvironment(
    settings: RenderSettingsState,
    camera: Frustum,
    lights: readonly Directional[],
    continues: boolean,
  ): GpuTexture {
    const { probeSize, residentProbes, skySize } = PRESETS[settings.quality];
    const volumes = this.volumes;
    // Room for probes is taken when the first appears.
    const cubeCount = volumes.count > 0 || this.#cubeCount > 1 ? 1 + residentProbes : 1;
    if (this.#environment?.width !== probeSize || cubeCount !== this.#cubeCount) {
      this.#gpu.free(this.#environment);
      this.#environment = createEnvironment(this.#gpu, probeSize, cubeCount);
      this.#cubeCount = cubeCount;
      volumes.chooseResidents(camera.origin, 0);
    }
    volumes.chooseResidents(camera.origin, settings.probes ? cubeCount - 1 : 0);

    const shining = lights.flatMap(({ direction, color }) =>
      color.flatMap((part) => direction.map((way) => way * part)),
    );
    const change = Math.hypot(...shining.map((part, at) => part - this.#shining[at]));
    const isSame = shining.length === this.#shining.length && change <= SUN_CHANGE * Math.hypot(...shining);
    const { isGliding } = this.pace;
    const skyChange = this.#sky.draw(this.#environment, skySize, lights[0], isGliding);
    const isSudden = skyChange === 'sudden' || !(isSame || isGliding);
    if (this.#driftFrames > 0 || skyChange !== 'none' || !isSame) this.#driftFrames++;
    if (isSudden || this.#driftFrames > (continues ? FRAMES_PER.drift : 0)) {
      this.#shining = shining;
      this.#driftFrames = 0;
      this.changes++;
      if (continues && !isSudden) this.drifts++;
      for (const volume of volumes.resident) volume.outdate();
    }
    return this.#environment;
  }
}
