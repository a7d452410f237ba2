import { decode } from 'fast-png';
import jpeg from 'jpeg-js';
import { decodeGreyImage, decodeHdr, decodeImage, encodePfm, encodePng } from 'scarp/formats';
import { expect, test } from 'vitest';
import { COLOR_TYPE, hdr, png } from './files.js';

const { grey, rgb, palette, greyAlpha, rgba } = COLOR_TYPE;
const BLACK = [0, 0, 0, 255];
const WHITE = [255, 255, 255, 255];

test.each([
  ['1-bit grey', { colorType: grey, depth: 1, rows: [[1], [0]] }, [WHITE, BLACK]],
  ['2-bit grey', { colorType: grey, depth: 2, rows: [[1, 3]] }, [[85, 85, 85, 255], WHITE]],
  ['4-bit grey', { colorType: grey, depth: 4, rows: [[2, 15, 0]] }, [[34, 34, 34, 255], WHITE, BLACK]],
  ['16-bit grey', { colorType: grey, depth: 16, rows: [[257 * 9]] }, [[9, 9, 9, 255]]],
  ['grey with a clear shade', { rows: [[7, 0]], transparency: [0, 7] }, [[7, 7, 7, 0], BLACK]],
  ['grey and alpha', { colorType: greyAlpha, rows: [[10, 20]] }, [[10, 10, 10, 20]]],
  ['RGB', { colorType: rgb, rows: [[1, 2, 3]] }, [[1, 2, 3, 255]]],
  ['RGB with a suggested palette', { colorType: rgb, rows: [[1, 2, 3]], palette: [9, 9, 9] }, [[1, 2, 3, 255]]],
  ['RGBA', { colorType: rgba, rows: [[1, 2, 3, 0]] }, [[1, 2, 3, 0]]],
  ['16-bit RGBA', { colorType: rgba, depth: 16, rows: [[65535, 0, 514, 257]] }, [[255, 0, 2, 1]]],
  [
    'a 2-bit palette with alpha',
    { colorType: palette, depth: 2, rows: [[1], [0]], palette: [5, 6, 7, 0, 0, 0], transparency: [99] },
    [BLACK, [5, 6, 7, 99]],
  ],
])('a PNG of %s decodes to RGBA', async (_, file, pixels) => {
  expect([...(await decodeImage(png(file))).data]).toEqual(pixels.flat());
});

test('an interlaced PNG is put back in order, or refused where it would be misread', async () => {
  // Adam7 sends a 2 × 2 image as its first pixel, its second, and its bottom row.
  const file = { rows: [[1], [2], [3, 4]], size: [2, 2], interlace: 1 };
  expect([...(await decodeImage(png(file))).data.filter((_, at) => at % 4 === 0)]).toEqual([1, 2, 3, 4]);
  await expect(decodeImage(png({ ...file, depth: 4 }))).rejects.toThrow('without interlacing');
});

test('a JPEG decodes to opaque RGBA', async () => {
  const data = Buffer.from(Array(64).fill([200, 100, 50, 0]).flat());
  const image = await decodeImage(jpeg.encode({ width: 8, height: 8, data }, 100).data);
  expect([...image.data.subarray(-4)]).toEqual([200, 100, 50, 255].map((code) => expect.closeTo(code, -0.7)));
});

test('a grey image keeps 16 bits, and is black where it is clear', async () => {
  const { values } = await decodeGreyImage(png({ colorType: greyAlpha, depth: 16, rows: [[1, 65535, 65535, 0]] }));
  expect([...values]).toEqual([Math.fround(1 / 65535), 0]);
});

test('a damaged image is refused by name', async () => {
  const whole = png({ rows: [[1, 2, 3]] });
  await expect(decodeImage(whole.subarray(0, -20), 'a.png')).rejects.toThrow('a.png: this PNG is damaged or cut off');
  await expect(decodeImage(whole.with(43, 0x55), 'a.png')).rejects.toThrow('damaged');
  await expect(decodeImage(Buffer.from('GIF89a'), 'a.gif')).rejects.toThrow('not a PNG or a JPEG');
});

test('an encoded PNG holds its pixels', () => {
  const data = new Uint8Array([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(decode(encodePng({ width: 1, height: 2, data }))).toMatchObject({ width: 1, height: 2, data });
});

test('a PFM stores little-endian floats from the bottom row up', () => {
  const bytes = Buffer.from(encodePfm({ width: 1, height: 2, data: new Float32Array([1, 2, 3, 4, 5, 6]) }));
  expect(bytes.toString('latin1', 0, 12)).toBe('PF\n1 2\n-1.0\n');
  expect([0, 1, 2, 3, 4, 5].map((at) => bytes.readFloatLE(12 + 4 * at))).toEqual([4, 5, 6, 1, 2, 3]);
});

test('an HDR decodes rows that are in runs and rows that are not', () => {
  const { width, height, data } = decodeHdr(hdr());
  expect([width, height]).toEqual([8, 2]);
  expect([...data.subarray(21, 27)]).toEqual([1, 0.875, 0.5, 8, 4, 2]);
});

test("an HDR's exposure is undone, and one stored bottom first is turned over", () => {
  expect([...decodeHdr(hdr('EXPOSURE=2\nEXPOSURE= 4\n', '+Y 2 +X 8')).data.subarray(0, 3)]).toEqual([1, 0.5, 0.25]);
});

test('an HDR that is cut off or too large is refused', () => {
  expect(() => decodeHdr(hdr().subarray(0, -1), 'sky.hdr')).toThrow(/sky.hdr.*row 2 of 2/);
  expect(() => decodeHdr(hdr('', '-Y 16000 +X 16000'))).toThrow('too short');
  expect(() => decodeHdr(hdr('', '-Y 2 +X 99999'))).toThrow('limit is 16385');
});

test("a JPEG that Adobe's segment marks as RGB is not converted from YCbCr", async () => {
  // White is stored as a Y of 255, and a Cb and a Cr of 128.
  const file = jpeg.encode({ width: 8, height: 8, data: Buffer.alloc(8 * 8 * 4, 255) }, 100).data;
  const adobe = Buffer.from(`ffee000e${Buffer.from('Adobe').toString('hex')}00640000000000`, 'hex');
  const afterJfif = 4 + file.readUInt16BE(4);
  const { data } = await decodeImage(Buffer.concat([file.subarray(0, 2), adobe, file.subarray(afterJfif)]));
  expect([...data.subarray(0, 4)]).toEqual([255, 128, 128, 255]);
});
