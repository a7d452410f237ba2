// PNG and WebP, which have a place only if a sidecar gives them one.
import { type ImageSamples, isPng } from '../images/samples.js';
import { badFile } from '../refusals.js';
import { crsOfPrj } from './crs/prj.js';
import { rasterFromImage } from './from-image.js';
import { type Georeference, transformOfWorldFile } from './georeference.js';
import { readAuxXml } from './metadata.js';
import type { ReadHeightmapOptions } from './options.js';
import { decodedWhole, type RasterFile } from './raster-file.js';
import type { SidecarReader } from './sidecars.js';

interface OpenImage {
  readonly size: readonly [width: number, height: number];
  decode(): ImageSamples | Promise<ImageSamples>;
}

export async function openImage(
  bytes: Uint8Array,
  options: ReadHeightmapOptions,
  sidecar: SidecarReader,
): Promise<RasterFile> {
  const { size, decode } = await (isPng(bytes) ? openPng(bytes, options) : openWebp(bytes, options));
  const read = decodedWhole(async () => rasterFromImage(await decode(), options));
  return { name: options.name, width: size[0], height: size[1], place: await placeOf(sidecar, options), read };
}

async function openPng(bytes: Uint8Array, { name }: ReadHeightmapOptions): Promise<OpenImage> {
  const { decodePngOfAnyShape, sidesOfPng } = await import('../images/decode-png.js');
  return { size: sidesOfPng(bytes, name), decode: () => decodePngOfAnyShape(bytes, name) };
}

async function openWebp(bytes: Uint8Array, { name, encoding }: ReadHeightmapOptions): Promise<OpenImage> {
  const { decodeWebp, isLossyWebp, sidesOfWebp } = await import('../decoders/webp.js');
  const size = sidesOfWebp(bytes, name);
  if (encoding && isLossyWebp(bytes)) {
    throw badFile(name, `this WebP is lossy, which turns ${encoding} heights into noise. Get or save it lossless.`);
  }
  return {
    size,
    async decode() {
      const { width, height, data } = await decodeWebp(bytes, name);
      return { width, height, channels: 4, maxCode: 255, codes: data as Uint8Array };
    },
  };
}

async function placeOf(sidecar: SidecarReader, options: ReadHeightmapOptions): Promise<Georeference | undefined> {
  const [worldFile, auxXml] = await Promise.all([sidecar('worldFile'), sidecar('metadata')]);
  const aux = readAuxXml(auxXml);
  const transform = aux.transform ?? transformOfWorldFile(worldFile);
  return transform && { transform, crs: aux.crs ?? crsOfPrj(await sidecar('projection'), options) };
}
