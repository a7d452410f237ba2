// Every file of a baked world but tileset.json is named `folder/label.key.checksum.extension`, and never changes.
// The key is a digest of what the file was made from, so a bake can tell what it already has. The checksum is of its
// bytes, so a reader can tell that it is whole, and a bake that the file is its own.

export const TILESET_FILE = 'tileset.json';
export const FOLDERS = ['chunks', 'ground', 'art', 'tiles'] as const;
export const FILE_NAME = /^((?:chunks|ground|art|tiles)\/[\w-]+\.[0-9a-f]{16})\.([0-9a-f]{8})\.(?:glb|bin|png|json)$/;

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/**
 * FNV-1a over little-endian words and then the bytes left over, rotated at each step so that high bits count too. It is
 * part of the format, so no library's hash can stand in for it.
 */
export function checksumOf(data: ArrayBufferView): number {
  const view = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const wordBytes = data.byteLength & ~3;
  let sum = FNV_OFFSET ^ data.byteLength;
  for (let at = 0; at < wordBytes; at += 4) {
    sum = Math.imul(sum ^ view.getInt32(at, true), FNV_PRIME);
    sum = (sum << 13) | (sum >>> 19);
  }
  for (let at = wordBytes; at < data.byteLength; at++) sum = Math.imul(sum ^ view.getUint8(at), FNV_PRIME);
  return sum >>> 0;
}

/** `stem` is `folder/label.key`. */
export function fileNameOf(stem: string, bytes: Uint8Array, extension: string): string {
  return `${stem}.${checksumOf(bytes).toString(16).padStart(8, '0')}.${extension}`;
}

export function isWhole(name: string, bytes: Uint8Array): boolean {
  return checksumOf(bytes) === Number.parseInt(FILE_NAME.exec(name)?.[2] ?? '', 16);
}
