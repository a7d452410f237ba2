// The weather's passes, and what they keep on a device.
import { cloudMap } from '../../assets/weather/cloud-map.js';
import type { RenderFeature, RenderFrame, RenderPass, RenderTarget } from '../../components/render-features.js';
import { type SkyCanvas, type SkyChange, SkyCover } from '../../components/sky-cover.js';
import type { World } from '../../engine/ecs/world.js';
import type { Resources } from '../../engine/gpu/bindings.js';
import { TEXTURE } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { blank } from '../../engine/gpu/stock.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';
import { Uniforms, type UniformsOf } from '../../engine/gpu/uniforms.js';
import { createBillows } from './billows.js';
import { CLOUD_SHADOWS, createShadowMap, placeShadows } from './cloud-shadows.js';
import { dimnessOf, type SKY_SLOTS, setWeather, WEATHER, WEATHER_BUDGETS } from './layout.js';
import { RAIN, WET_SURFACES } from './rain-shaders.js';
import { COVER_SKY, LAY_SKY, NIGHT_VISION, TRACE_CLOUDS } from './sky-shaders.js';
import { type SkyState, skyStateOf } from './state.js';

/** The sky that lights the world is painted again when clouds or the camera have moved this far, but not in every frame. */
const REPAINT = { metres: 30, leastFrames: 60 } as const;
/** A step of the weather this large is shown at once. */
const SUDDEN_CHANGE = 0.1;
/** The sun's rise counts as a distance too, since twilight deepens after the sun has ceased to be the light. */
const TWILIGHT_METRES = 10_000;
const DRY_SURFACES: RenderTarget = { name: 'dry surfaces', format: 'rgba32uint' };

function cloudTarget(name: string, stride: number): RenderTarget {
  const shape = (width: number, height: number) => ({
    width: Math.ceil(width / stride),
    height: Math.ceil(height / stride),
  });
  return { name: `${name}, 1 in ${stride}`, format: 'rgba16float', shape };
}

function uploadCloudMap(gpu: Gpu): GpuTexture {
  const { width, height, data } = cloudMap();
  const texture = gpu.texture('cloud map', {
    width,
    height,
    format: 'rgba8unorm',
    usage: TEXTURE.sampled | TEXTURE.copyTarget,
  });
  gpu.device.queue.writeTexture(
    { texture: texture.handle },
    data as Uint8Array<ArrayBuffer>,
    { bytesPerRow: 4 * width },
    [width, height],
  );
  return texture;
}

class WeatherPainter {
  #state: SkyState;
  readonly #gpu: Gpu;
  readonly #uniforms: UniformsOf<typeof WEATHER>;
  readonly #shadows: GPUBuffer;
  readonly #textures: readonly GpuTexture[];
  readonly #resources: Resources<typeof SKY_SLOTS>;
  /** What the lighting sky was last painted with, and how many frames ago. */
  #painted = { place: [0], amounts: [Number.NaN], frames: 0 };

  constructor(frame: RenderFrame, state: SkyState) {
    const { gpu } = frame;
    const [map, billows] = [uploadCloudMap(gpu), createBillows(frame)];
    const wrap = { addressModeU: 'repeat', addressModeV: 'repeat', addressModeW: 'repeat' } as const;
    const repeating = gpu.sampler({ ...wrap, magFilter: 'linear', minFilter: 'linear' });
    this.#state = state;
    this.#gpu = gpu;
    this.#uniforms = new Uniforms(gpu, WEATHER);
    this.#shadows = createShadowMap(gpu);
    this.#textures = [map, billows];
    this.#resources = { weather: this.#uniforms.buffer, cloudMap: map.view, billows: billows.view, repeating };
  }

  prepare(state: SkyState): void {
    this.#state = state;
    setWeather(this.#uniforms, state);
    this.#uniforms.upload();
    placeShadows(this.#gpu, this.#shadows, state);
  }

  castShadows(frame: RenderFrame): void {
    // Not by whether there are clouds now, or every lit shader would be compiled again when the first one came.
    if (this.#state.weather) frame.supply('clouds', CLOUD_SHADOWS, { cloudShadows: this.#shadows });
  }

  wetSurfaces(frame: RenderFrame): void {
    const surfaces = frame.find('surface');
    if (!(surfaces && this.#state.weather?.wetness)) return;
    const dry = frame.target(DRY_SURFACES);
    this.#gpu.encoder.copyTextureToTexture({ texture: surfaces.handle }, { texture: dry.handle }, [
      dry.width,
      dry.height,
    ]);
    frame.draw(WET_SURFACES, { ...this.#resources, dry: dry.view }, { into: surfaces });
  }

  drawSky(frame: RenderFrame): void {
    const isCamera = frame.camera !== undefined;
    const none = blank(this.#gpu, 'rgba16float');
    const [cloudsSeen, cloudDistances] =
      isCamera && this.#state.weather?.clouds ? this.#traceClouds(frame) : [none, none];
    const constants = { IS_CAMERA: Number(isCamera) };
    frame.draw(LAY_SKY, { ...this.#resources, cloudsSeen, cloudDistances }, { constants });
  }

  drawRain(frame: RenderFrame): void {
    const instances = Math.round((this.#state.weather?.rain ?? 0) * WEATHER_BUDGETS[frame.settings.quality].drops);
    if (instances > 0) frame.draw(RAIN, { weather: this.#uniforms.buffer }, { vertices: 4, instances });
  }

  adaptEye(frame: RenderFrame): void {
    if (dimnessOf(this.#state)[0] > 0) frame.draw(NIGHT_VISION, { weather: this.#uniforms.buffer });
  }

  free(): void {
    for (const held of [this.#uniforms.buffer, this.#shadows, ...this.#textures]) this.#gpu.free(held);
  }

  #traceClouds(frame: RenderFrame): GPUTextureView[] {
    const { stride, steps } = WEATHER_BUDGETS[frame.settings.quality];
    const histories = ['clouds', 'cloud distances'].map((name) => frame.history(cloudTarget(name, stride)));
    const [seenBefore, distancesBefore] = histories.map(({ previous, continues }) =>
      continues ? previous.view : blank(this.#gpu, 'rgba16float'),
    );
    const into = histories.map(({ current }) => current);
    frame.draw(
      TRACE_CLOUDS,
      { ...this.#resources, seenBefore, distancesBefore },
      { into, constants: { STEPS: steps } },
    );
    return into.map(({ view }) => view);
  }

  coverSky(frame: RenderFrame, { clear, faces, size, hasChanged }: SkyCanvas): SkyChange {
    const { weather, heavens, moonlight } = this.#state;
    const [x, y, z] = frame.origin;
    const overhead = weather?.clouds ? [x - weather.drift[0], y - weather.cloudBase, z - weather.drift[1]] : [0, 0, 0];
    const place = [...overhead, TWILIGHT_METRES * (heavens?.toSun[1] ?? 0)];
    const amounts = [weather?.clouds ?? 0, weather?.rain ?? 0, moonlight, Number(!heavens)];
    const painted = this.#painted;
    const moved = Math.hypot(...place.map((part, axis) => part - painted.place[axis]));
    const change = Math.max(...amounts.map((amount, at) => Math.abs(amount - painted.amounts[at])));
    const mayPaint = ++painted.frames >= REPAINT.leastFrames || !frame.continues;
    const isSudden = !(change < SUDDEN_CHANGE);
    if (!(hasChanged || isSudden || (mayPaint && (moved > REPAINT.metres || change > 0)))) return 'none';
    this.#painted = { place, amounts, frames: 0 };
    const constants = { STEPS: WEATHER_BUDGETS[frame.settings.quality].steps };
    const workgroups = [size / 8, size / 8, 6] as const;
    frame.compute(COVER_SKY, { ...this.#resources, background: clear, faces }, { workgroups, constants });
    return isSudden ? 'sudden' : 'gradual';
  }
}

export function weatherFeature(world: World): RenderFeature {
  const cover = world.resource(SkyCover);
  return (): RenderPass[] => {
    let painter: WeatherPainter | undefined;
    const dispose = (): void => {
      if (painter) cover.paint = null;
      painter?.free();
      painter = undefined;
    };
    const prepare = (frame: RenderFrame): void => {
      const state = skyStateOf(world);
      if (!state) {
        dispose();
        return;
      }
      painter ??= new WeatherPainter(frame, state);
      painter.prepare(state);
      cover.paint = painter.coverSky.bind(painter, frame);
    };
    return [
      { name: 'weather', phase: 'prepare', before: ['sky'], run: prepare, dispose },
      { name: 'cloud shadows', phase: 'shadows', before: ['shadows'], run: (frame) => painter?.castShadows(frame) },
      {
        name: 'wet surfaces',
        phase: 'gbuffer',
        after: ['grass?', 'decals?'],
        probes: true,
        run: (frame) => painter?.wetSurfaces(frame),
      },
      {
        name: 'clouds',
        phase: 'lighting',
        after: ['lighting', 'leaf light?'],
        probes: true,
        run: (frame) => painter?.drawSky(frame),
      },
      { name: 'rain', phase: 'hdr', run: (frame) => painter?.drawRain(frame) },
      { name: 'night vision', phase: 'hdr', run: (frame) => painter?.adaptEye(frame) },
    ];
  };
}
