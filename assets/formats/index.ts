export { type FileKind, fileKind } from './file-kind.js';
export type { HeightEncoding, HeightmapOptions, ReadHeightmapOptions } from './heightmaps/options.js';
export { loadHeightmap, readHeightmap } from './heightmaps/read-heightmap.js';
export { decodeHdr } from './images/decode-hdr.js';
export { decodeImage } from './images/decode-image.js';
export { encodePfm } from './images/encode-pfm.js';
export { encodePng } from './images/encode-png.js';
export { decodeGreyImage, type GreyImage } from './images/grey-image.js';
