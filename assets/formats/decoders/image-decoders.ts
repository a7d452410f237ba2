// The image decoders that are plain JavaScript, by what they give. Each loads when it is first needed.

export const IMAGE_DECODERS = {
  pixels: async (bytes: Uint8Array, name: string) =>
    (await import('../images/decode-plain-image.js')).decodePlainImage(bytes, name),
  hdrRadiance: async (bytes: Uint8Array, name: string) =>
    (await import('../images/decode-hdr.js')).decodeHdr(bytes, name),
  exrRadiance: async (bytes: Uint8Array, name: string) =>
    (await import('../images/exr/decode-exr.js')).decodeExrRadiance(bytes, name),
  exrGrey: async (bytes: Uint8Array, name: string) =>
    (await import('../images/exr/decode-exr.js')).decodeExrGrey(bytes, name),
};

export type ImageKind = keyof typeof IMAGE_DECODERS;
