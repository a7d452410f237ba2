import type { Pixels } from 'scarp';

const MARGIN_PIXELS = 10;
const DOT_PIXELS = 3;
const GLYPH_COLUMNS = 3;
const GLYPH_ROWS = 5;
const ADVANCE_PIXELS = (GLYPH_COLUMNS + 1) * DOT_PIXELS;
const PAPER = 232;
const INK = 20;

/** The capitals and signs that captions use. Each digit is a row of three dots, from the top, with 4 the leftmost. */
const GLYPHS: Readonly<Record<string, string>> = {
  '0': '75557',
  '1': '26227',
  '2': '71747',
  '3': '71317',
  '4': '55711',
  '5': '74717',
  '6': '74757',
  '7': '71122',
  '8': '75757',
  '9': '75717',
  A: '25755',
  D: '65556',
  E: '74647',
  J: '11152',
  M: '57755',
  N: '65555',
  O: '25552',
  P: '65644',
  S: '34216',
  '*': '52500',
  ':': '02020',
  ',': '00024',
  '.': '00002',
};

export interface Panel {
  readonly caption: string;
  readonly pixels: Pixels;
}

/** Pictures in a row, each under its caption. */
export function sideBySide(panels: readonly Panel[]): Pixels {
  const widest = Math.max(...panels.flatMap(({ caption, pixels }) => [caption.length * ADVANCE_PIXELS, pixels.width]));
  const top = 2 * MARGIN_PIXELS + GLYPH_ROWS * DOT_PIXELS;
  const width = panels.length * (widest + MARGIN_PIXELS) + MARGIN_PIXELS;
  const height = top + Math.max(...panels.map(({ pixels }) => pixels.height)) + MARGIN_PIXELS;
  const sheet = { width, height, data: new Uint8Array(4 * width * height).fill(PAPER) };
  for (let alpha = 3; alpha < sheet.data.length; alpha += 4) sheet.data[alpha] = 255;
  panels.forEach(({ caption, pixels }, index) => {
    const left = MARGIN_PIXELS + index * (widest + MARGIN_PIXELS);
    [...caption.toUpperCase()].forEach((character, place) => {
      drawGlyph(sheet, GLYPHS[character] ?? '00000', left + place * ADVANCE_PIXELS);
    });
    for (let row = 0; row < pixels.height; row++) {
      const line = pixels.data.subarray(4 * row * pixels.width, 4 * (row + 1) * pixels.width);
      sheet.data.set(line, 4 * ((top + row) * width + left));
    }
  });
  return sheet;
}

function drawGlyph({ width, data }: Pixels, glyph: string, left: number): void {
  for (let y = 0; y < GLYPH_ROWS * DOT_PIXELS; y++) {
    const dots = Number(glyph[Math.floor(y / DOT_PIXELS)]);
    for (let x = 0; x < GLYPH_COLUMNS * DOT_PIXELS; x++) {
      const at = 4 * ((MARGIN_PIXELS + y) * width + left + x);
      if (dots & (4 >> Math.floor(x / DOT_PIXELS))) data.fill(INK, at, at + 3);
    }
  }
}
