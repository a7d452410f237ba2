export { decodeImage as decodeTexture } from '../../assets/formats/images/decode-image.js';
