import type { Texture } from '@gltf-transform/core';
import { KHRTextureBasisu } from '@gltf-transform/extensions';
import type { Pixels } from '../../../geometry/material.js';
import { decodeImage } from '../../images/decode-image.js';
import { isKtx2 } from '../../images/samples.js';
import { quoted } from '../../refusals.js';
import type { ModelSource } from '../model-source.js';
import type { OpenedModel } from './document.node.js';

/** The encoder takes no more. */
const MOST_TEXELS = 12 * 2 ** 20;
const BLOCK_SIDE = 4;
/** ETC1S has 255 steps. */
const QUALITY = 200;

/** The encoder prints its every step, through whatever `console.log` is when it starts. */
async function encode(image: Pixels, isColor: boolean): Promise<Uint8Array> {
  const { encodeToKTX2 } = await import('ktx2-encoder');
  const { log } = console;
  console.log = () => {};
  try {
    return await encodeToKTX2(new Uint8Array(1), {
      imageDecoder: async () => image,
      generateMipmap: true,
      // ETC1S is several times smaller, but mixes the channels, which spoils normals and packed values.
      isUASTC: !isColor,
      needSupercompression: !isColor,
      qualityLevel: QUALITY,
      isPerceptual: isColor,
      isSetKTX2SRGBTransferFunc: isColor,
    });
  } finally {
    console.log = log;
  }
}

/** Encodes each image that a material uses as KTX2, with mip levels. One that cannot be is kept, with a warning. */
export async function optimizeTextures(
  { document, lightmaps }: OpenedModel,
  source: ModelSource,
  onProgress?: (done: number, total: number) => void,
): Promise<void> {
  const isLightmap = (texture: Texture): boolean => [...lightmaps.values()].some(({ image }) => image === texture);
  const textures = document.getRoot().listTextures();
  for (const [at, texture] of textures.entries()) {
    onProgress?.(at, textures.length);
    const uses = document
      .getGraph()
      .listParentEdges(texture)
      .filter((edge) => edge.getParent() !== document.getRoot());
    if (uses.length === 0 && !isLightmap(texture)) {
      texture.dispose();
      continue;
    }
    const bytes = texture.getImage() ?? new Uint8Array(0);
    if (isKtx2(bytes)) continue;
    const label = `image ${quoted(texture.getURI() || texture.getName() || String(at))}`;
    const image = await decodeImage(bytes, `${source.name}: ${label}`);
    const { width, height } = image;
    if (width % BLOCK_SIDE !== 0 || height % BLOCK_SIDE !== 0 || width * height > MOST_TEXELS) {
      const rule = `sides that are multiples of ${BLOCK_SIDE}, and at most ${MOST_TEXELS} texels`;
      source.warn(`${label} was kept as it is: it is ${width} × ${height}, and KTX2 needs ${rule}.`);
      continue;
    }
    const isColor = uses.every((edge) => edge.getAttributes().isColor);
    texture
      .setImage(await encode(image, isColor))
      .setMimeType('image/ktx2')
      .setURI('');
    document.createExtension(KHRTextureBasisu).setRequired(true);
  }
  onProgress?.(textures.length, textures.length);
  const usesWebp = document
    .getRoot()
    .listTextures()
    .some((texture) => texture.getMimeType() === 'image/webp');
  if (!usesWebp) document.disposeExtension('EXT_texture_webp');
}
