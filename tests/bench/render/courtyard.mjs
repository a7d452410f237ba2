// A walled yard of glowing boxes on a glossy metal floor, as plain data that any engine can be given.
import { seededRandom } from 'scarp';

const HALF = 8;
const HEIGHT = 7;

export function courtyard(seed = 1) {
  const random = seededRandom(seed);
  const glow = (strength) => [random(), random(), random()].map((part) => strength * part);
  const boxes = [{ position: [0, -0.25, 0], size: [2 * HALF, 0.5, 2 * HALF], roughness: 0.3 }];
  for (const x of [-3.4, 0, 3.4]) {
    boxes.push({ position: [x, 0.75, -2.5 * random()], size: [1.5, 1.5, 1.5], emissive: glow(x === 0 ? 0 : 1) });
  }
  for (let panel = 0; panel < 32; panel++) {
    const along = 4 * (panel % 4) - 6;
    const y = panel & 4 ? 0.75 * HEIGHT : 0.25 * HEIGHT;
    const out = panel & 8 ? HALF + 0.25 : -HALF - 0.25;
    const [position, size] =
      panel & 16
        ? [
            [out, y, along],
            [0.5, HEIGHT / 2, 4],
          ]
        : [
            [along, y, out],
            [4, HEIGHT / 2, 0.5],
          ];
    boxes.push({ position, size, emissive: glow(0.7) });
  }
  return {
    boxes,
    sky: [0.25, 0.5, 1],
    camera: { eye: [0.3, 2.5, 6], target: [0, 0, 0.5], fieldOfView: 52 },
    probe: { position: [0, 3, 0], size: [2 * HALF, HEIGHT + 1, 2 * HALF] },
  };
}
