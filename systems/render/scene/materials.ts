import type { Material, Texture as MaterialTexture, Pixels } from '../../../assets/geometry/material.js';
import { isRenderTexture, type RenderTexture } from '../../../assets/geometry/render-texture.js';
import { type ImageUpload, imageUploads } from '../../../components/image-uploads.js';
import { fillMipmaps, uploadImage } from '../../../components/images.js';
import { surfaceBindings } from '../../../components/surface-bindings.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Resources, Slots } from '../../../engine/gpu/bindings.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { Shared, undoOnThrow } from '../../../engine/gpu/shared.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { Uniforms } from '../../../engine/gpu/uniforms.js';
import { blending, liquids, masking, physicalShading, STILL_LOADING, vertexFunctions } from '../on-demand.js';
import { TRACED_ROUGHNESS } from '../quality.js';
import type { CoverageMaps } from './coverage.js';
import {
  functionTextures,
  glows,
  hasMaskedTexture,
  isBlended,
  MATERIAL,
  MAX_FUNCTION_TEXTURES,
  MAX_PARAMETERS,
  mapsOf,
  type Program,
  programOf,
} from './program.js';

/** What a material may need of the screen-space passes, as bits. */
export const NEEDS = { ssr: 1, ssao: 2 } as const;

const UNCUT_METRES = 1e9;

export interface Filtering {
  anisotropy: number;
}

export interface GpuMaterial {
  readonly program: Program;
  readonly needs: number;
  /** How far its vertex function may move a vertex, in metres. */
  readonly reach: number;
  /** Whether it may give light of its own. */
  readonly glows: boolean;
  readonly porous?: boolean;
  group(): GPUBindGroup;
  free(): void;
}

interface Budget {
  bytes: number;
  /** Whether an image was left unfinished in this frame. */
  isWaitedFor: boolean;
  /** Each brings a material's `currentParameters` up to date. */
  readonly refreshers: Set<() => void>;
}

interface GpuImage {
  readonly texture: GpuTexture;
  /** Until it is whole. */
  upload: ImageUpload | undefined;
  /** By cutoff, for the materials that it masks. */
  readonly masks: Shared<number, CoverageMaps>;
}

/** Materials and their images on the GPU, shared by identity. */
export class Materials extends Shared<Material, GpuMaterial> {
  /** What may be uploaded of loaded models' images in each frame. */
  bytesPerFrame = Infinity;
  readonly #images: readonly Shared<Pixels, GpuImage>[];
  readonly #budget: Budget;

  /** `filtering` may be changed at any time. */
  constructor(gpu: Gpu, filtering: Filtering) {
    const images = [false, true].map(
      (srgb) =>
        new Shared(
          (image: Pixels) => startImage(gpu, image, srgb),
          ({ texture }) => gpu.free(texture),
        ),
    );
    const budget = { bytes: 0, isWaitedFor: false, refreshers: new Set<() => void>() };
    super(
      (material) => uploadMaterial(gpu, material, images, filtering, budget),
      (material) => material.free(),
    );
    this.#images = images;
    this.#budget = budget;
  }

  beginFrame(): void {
    Object.assign(this.#budget, { bytes: this.bytesPerFrame, isWaitedFor: false });
    for (const refresh of this.#budget.refreshers) refresh();
  }

  /** Undefined unless a material shows it. */
  textureOf(image: RenderTexture): GpuTexture | undefined {
    return this.#images[0].peek(image)?.texture;
  }

  override sweep(): void {
    super.sweep();
    // A material that waits holds none of its images.
    if (!this.#budget.isWaitedFor) for (const images of this.#images) images.sweep();
  }
}

function startImage(gpu: Gpu, image: Pixels, srgb: boolean): GpuImage {
  const upload = imageUploads.get(image)?.(gpu, image, srgb);
  const texture = upload?.texture ?? uploadImage(gpu, image, srgb);
  const masks = new Shared(
    (cutoff: number) => masking.need().createCoverageMaps(gpu, texture, cutoff),
    (maps) => {
      for (const map of Object.values(maps)) gpu.free(map);
    },
  );
  return { texture, upload, masks };
}

function uploadMaterial(
  gpu: Gpu,
  source: Material,
  images: readonly Shared<Pixels, GpuImage>[],
  filtering: Filtering,
  budget: Budget,
): GpuMaterial {
  for (const kind of ['surface', 'vertex'] as const) {
    const { parameters = [], textures = [] } = source[kind] ?? {};
    if (parameters.length <= MAX_PARAMETERS && textures.length <= MAX_FUNCTION_TEXTURES) continue;
    const most = `${MAX_PARAMETERS} parameters and ${MAX_FUNCTION_TEXTURES} textures`;
    throw new ScarpError('limit', `The ${kind} function of ${source.name ?? 'a material'} may take at most ${most}.`);
  }
  if (isBlended(source)) blending.need();
  if (hasMaskedTexture(source)) masking.need();
  if (source.vertex) vertexFunctions.need();
  const shading = source.liquid ? liquids : source.physical && !source.unlit ? physicalShading : undefined;
  const extension = shading?.need().extensionOf(source);
  const maps = mapsOf(source, extension);
  const reach = source.vertex?.reach ?? 0;
  const { alphaCutoff = 0.5 } = source;
  const texelCutoff = alphaCutoff / Math.max(source.baseColor?.[3] ?? 1, 1e-6);
  const uniforms = new Uniforms(gpu, MATERIAL, source.name).set({
    baseColor: [...(source.baseColor ?? [1, 1, 1]), 1].slice(0, 4),
    emissive: source.emissive ?? [0, 0, 0],
    metallic: source.metallic ?? 0,
    roughness: source.roughness ?? 0.5,
    alphaCutoff,
    texelCutoff,
    normalScale: source.normalTexture?.scale ?? 1,
    occlusionStrength: source.occlusionTexture?.strength ?? 1,
    lightmapIntensity: source.lightmap?.intensity ?? 1,
    reach: source.vertex?.keepsBounds ? UNCUT_METRES : reach,
    extension: extension?.numbers ?? [],
    parameters: source.surface?.parameters ?? [],
    vertexParameters: source.vertex?.parameters ?? [],
  });
  const releases: (() => void)[] = [];
  const acquire = (image: Pixels, srgb: boolean): GpuImage => {
    const shared = images[Number(srgb && !isRenderTexture(image))];
    const uploaded = shared.acquire(image);
    releases.push(() => shared.release(image));
    if (uploaded.upload?.advance(budget)) {
      if (!uploaded.upload.hasMipmaps) fillMipmaps(gpu, uploaded.texture);
      uploaded.upload = undefined;
    }
    if (!uploaded.upload) return uploaded;
    budget.isWaitedFor = true;
    throw STILL_LOADING;
  };
  const acquireCoverage = ({ masks }: GpuImage): Resources<Slots> => {
    const { coveredColor, coverage } = masks.acquire(texelCutoff);
    releases.push(() => {
      masks.release(texelCutoff);
      masks.sweep();
    });
    return { coveredColor: coveredColor.view, coverage: coverage.view };
  };
  const free = (): void => {
    gpu.free(uniforms.buffer);
    for (const release of releases) release();
  };
  const resources: Record<string, Resources<Slots>[string]> = {};
  undoOnThrow(free, () => {
    for (const [index, { name, srgb, map }] of maps.entries()) {
      uniforms.set({ uvRows: uvRows(map) }, 2 * index);
      const image = acquire(map.image, srgb);
      resources[name] = image.texture.view;
      if (name === 'baseColorTexture' && hasMaskedTexture(source)) Object.assign(resources, acquireCoverage(image));
    }
    for (const { name, image, srgb } of functionTextures(source)) resources[name] = acquire(image, srgb).texture.view;
  });
  const current = source.vertex?.currentParameters;
  const refresh = (): GPUBuffer =>
    uniforms.set({ vertexParameters: current?.().slice(0, MAX_PARAMETERS) ?? [] }).upload();
  resources.material = refresh();
  if (current) budget.refreshers.add(refresh);
  releases.push(() => budget.refreshers.delete(refresh));

  const program = programOf(gpu, source, extension);
  const own = source.surface && surfaceBindings.get(source.surface);
  let bound: { anisotropy: number; group: GPUBindGroup } | undefined;
  const group = (): GPUBindGroup => {
    const { anisotropy } = filtering;
    if (own || bound?.anisotropy !== anisotropy) {
      resources.repeatSampler = samplerFor(gpu, {}, anisotropy);
      for (const { name, map } of maps) resources[`${name}Sampler`] = samplerFor(gpu, map, anisotropy);
      bound = { anisotropy, group: program.bindings.group(gpu, resources, own?.resources(gpu)) };
    }
    return bound.group;
  };
  return { program, group, needs: needsOf(source), reach, glows: glows(source), porous: source.porous, free };
}

function needsOf(material: Material): number {
  const { baseColor = [1, 1, 1], metallic = 0, roughness = 0.5 } = material;
  if (material.unlit || isBlended(material) || material.physical?.transmission) return 0;
  if (material.surface || material.metallicRoughnessTexture || material.physical) return NEEDS.ssr | NEEDS.ssao;
  if (metallic === 1 && baseColor[0] + baseColor[1] + baseColor[2] === 0) return 0;
  const occluded = metallic < 1 || roughness > TRACED_ROUGHNESS.full;
  return (roughness < TRACED_ROUGHNESS.none ? NEEDS.ssr : 0) | (occluded ? NEEDS.ssao : 0);
}

/** KHR_texture_transform's matrix, as two rows. */
function uvRows({ transform }: MaterialTexture): number[] {
  const { offset = [0, 0], rotation = 0, scale = [1, 1] } = transform ?? {};
  const cos = Math.cos(rotation);
  const sin = Math.sin(rotation);
  return [cos * scale[0], sin * scale[1], offset[0], 0, -sin * scale[0], cos * scale[1], offset[1], 0];
}

function samplerFor(gpu: Gpu, map: Partial<MaterialTexture>, anisotropy: number): GPUSampler {
  const { wrap = ['repeat', 'repeat'], filter = 'linear' } = map;
  return gpu.sampler({
    addressModeU: wrap[0],
    addressModeV: wrap[1],
    magFilter: filter,
    minFilter: filter,
    mipmapFilter: 'linear',
    maxAnisotropy: filter === 'linear' ? anisotropy : 1,
  });
}
