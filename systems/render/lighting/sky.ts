import { vec3 } from 'gl-matrix';
import type { RadiancePixels } from '../../../assets/geometry/material.js';
import { Sky, type SkyImage } from '../../../components/sky.js';
import { type SkyCanvas, type SkyChange, SkyCover } from '../../../components/sky-cover.js';
import type { Values } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { ComputePass } from '../../../engine/gpu/passes.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { Uniforms, type UniformsOf } from '../../../engine/gpu/uniforms.js';
import { RADIANS_PER_DEGREE, smoothstep } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { skyImages } from '../on-demand.js';
import { ATMOSPHERE, SCATTER, SKY, sunTransmittance } from './atmosphere.js';
import { createSourceCube, FACES_SLOT, FILL_CUBE_WGSL, facesOf, prefilter } from './cubes.js';
import type { Directional } from './lights.js';

type SkyValues = Values<typeof Sky.schema>;

/** What lights an atmosphere that has no sun to follow. */
const DAYLIGHT: Pick<Directional, 'direction' | 'color'> = { direction: [0.48, 0.8, 0.36], color: [6, 6, 6] };
const STAND_IN = Object.fromEntries(
  Object.entries(Sky.schema).map(([name, { initial }]) => [name, initial]),
) as SkyValues;
/** The atmosphere is made again when the sun has moved this far, in radians. */
const SUN_STEP = 0.003;
const SCATTER_TABLE = { width: 256, height: 64, format: 'rgba16float' } as const;
const UNIFORM_SIZE = 8;

const FILL_SKY = new ComputePass({
  name: 'sky',
  slots: { sky: slot.uniform(SKY), faces: FACES_SLOT },
  wgsl: /* wgsl */ `${FILL_CUBE_WGSL}
fn radianceAt(direction: vec3f, uv: vec2f, face: u32) -> vec3f { return sky.color * sky.intensity; }
`,
});

interface Request {
  readonly source: SkyImage | readonly SkyImage[];
  images?: RadiancePixels[];
  failure?: unknown;
}

/** Keeps the background, and the first cube of the environment, in step with the world's `Sky` and sun. */
export class SkyLight {
  /** The unfiltered sky. */
  background: GpuTexture | undefined;
  /** What it was last drawn with, and how often it has been. */
  readonly uniforms: UniformsOf<typeof SKY>;
  draws = 0;
  readonly #gpu: Gpu;
  #values = STAND_IN;
  #request: Request | undefined;
  #cover: { readonly paint: ((canvas: SkyCanvas) => SkyChange) | null } = { paint: null };
  /** What the cover is painted on. */
  #covered: GpuTexture | undefined;
  #drawn: readonly unknown[] = [];
  #drawnSun: Readonly<vec3> = [0, 0, 0];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.uniforms = new Uniforms(gpu, SKY);
  }

  get loading(): boolean {
    return this.#request !== undefined && this.#request.images === undefined;
  }

  /** Whether the sky is an atmosphere that shows and tints the sun. */
  get followsSun(): boolean {
    return this.#values !== STAND_IN && !this.#values.color && !this.#request;
  }

  /** Reads the component, and starts to load its images. An image that could not be loaded is thrown here, once. */
  read(world: World, size: number): void {
    const [entity] = world.query(Sky);
    this.#values = entity === undefined ? STAND_IN : world.get(entity, Sky);
    this.#cover = world.resource(SkyCover);
    const { color, image, faces } = this.#values;
    const source = color ? null : (image ?? faces);
    if (source !== (this.#request?.source ?? null)) this.#request = source ? load(source, size) : undefined;
    const request = this.#request;
    if (request?.failure === undefined) return;
    const { failure } = request;
    this.#request = { source: request.source, images: [] };
    throw failure;
  }

  /** The colour of a sun once it has come through the air, which leaves one that is overhead as it is. */
  tinted({ direction, color }: Directional): Vec3 {
    if (!this.followsSun) return color;
    const { haze } = this.#values;
    const overhead = sunTransmittance(1, haze);
    const risen = smoothstep(-0.02, 0.01, direction[1]);
    const [r, g, b] = sunTransmittance(direction[1], haze).map((kept, c) => (risen * color[c] * kept) / overhead[c]);
    return [r, g, b];
  }

  /** While an image loads, the sky stays as it was. */
  draw(environment: GpuTexture, size: number, worldSun: Directional | undefined, isGliding: boolean): SkyChange {
    const gpu = this.#gpu;
    const { paint } = this.#cover;
    // With no clouds, the background has no fine detail.
    const hasChanged = this.#drawBackground(environment, paint && this.followsSun ? size / 2 : size, worldSun, !!paint);
    const background = this.background as GpuTexture;
    if (this.#covered?.width !== (paint ? environment.width : undefined)) {
      gpu.free(this.#covered);
      this.#covered = paint ? createSourceCube(gpu, 'covered sky', environment.width) : undefined;
    }
    const source = this.#covered ?? background;
    const clear = background.part({ dimension: 'cube', level: 0 });
    const painted = paint?.({ clear, hasChanged, faces: facesOf(source).faces, size: source.width }) ?? 'none';
    if (!hasChanged && painted === 'none') return painted;
    prefilter(gpu, source, environment, 0);
    return painted === 'sudden' || (hasChanged && !isGliding) ? 'sudden' : 'gradual';
  }

  #drawBackground(
    environment: GpuTexture,
    size: number,
    worldSun: Directional | undefined,
    isCovered: boolean,
  ): boolean {
    if (this.loading && this.background) return false;
    const images = this.#request?.images;
    const clouds = isCovered ? 0 : this.#values.clouds;
    const { haze, groundColor, intensity, rotation } = this.#values;
    const color = this.#request && !images?.length ? [0, 0, 0] : this.#values.color;
    const sun = (this.followsSun && worldSun) || DAYLIGHT;
    // The air decides the sky's colour, whatever the light's.
    const illuminance = Math.max(...sun.color);
    const numbers = { haze, clouds, intensity, rotation: rotation * RADIANS_PER_DEGREE, veiledSun: !worldSun };
    const state = [
      environment,
      size,
      isCovered,
      images,
      illuminance,
      ...Object.values(numbers),
      ...groundColor,
      ...(color ?? []),
    ];
    const unchanged = state.length === this.#drawn.length && state.every((part, at) => part === this.#drawn[at]);
    if (unchanged && vec3.distance(sun.direction, this.#drawnSun) < SUN_STEP) return false;
    this.draws++;
    this.#drawn = state;
    this.#drawnSun = sun.direction;

    this.uniforms.set({ ...numbers, groundColor });
    if (color) this.#fill(this.#cubeOf(UNIFORM_SIZE), color);
    else if (images) skyImages.need().paintSky(this.#gpu, this.#cubeOf(size), this.uniforms, images);
    else this.#scatter(this.#cubeOf(size), sun.direction, illuminance);
    return true;
  }

  #cubeOf(size: number): GpuTexture {
    if (this.background?.width === size) return this.background;
    this.#gpu.free(this.background);
    this.background = createSourceCube(this.#gpu, 'sky', size);
    return this.background;
  }

  #fill(cube: GpuTexture, color: ArrayLike<number>): void {
    const { faces, workgroups } = facesOf(cube);
    FILL_SKY.run(this.#gpu, [{ workgroups, resources: { sky: this.uniforms.set({ color }).upload(), faces } }]);
  }

  #scatter(cube: GpuTexture, direction: Vec3, illuminance: number): void {
    const gpu = this.#gpu;
    const aboveAir = sunTransmittance(1, this.#values.haze).map((kept) => illuminance / kept);
    const sky = this.uniforms.set({ toSun: direction, color: aboveAir }).upload();
    const usage = TEXTURE.sampled | TEXTURE.attachment;
    const table = gpu.cached(SCATTER_TABLE, () => gpu.texture('sky scattering', { ...SCATTER_TABLE, usage }));
    SCATTER.draw(gpu, table, { sky });
    const around = gpu.sampler({ addressModeU: 'repeat', magFilter: 'linear', minFilter: 'linear' });
    const { faces, workgroups } = facesOf(cube);
    ATMOSPHERE.run(gpu, [{ workgroups, resources: { sky, scattered: table.view, around, faces } }]);
  }
}

function load(source: Request['source'], size: number): Request {
  const request: Request = { source };
  skyImages
    .load()
    .then(() => skyImages.need().loadImages(source, size))
    .then(
      (loaded) => Object.assign(request, { images: loaded }),
      (failure) => Object.assign(request, { failure }),
    );
  return request;
}
