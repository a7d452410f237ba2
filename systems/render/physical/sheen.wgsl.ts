// The light that fibres scatter: the distribution of Estevez and Kulla (2017), and the visibility of Neubelt and Pettineo (2013).
const SIDE = 10;
const RINGS = 48;
const SPOKES = 12;
/** A narrower lobe lies wholly on the outline, where no pixel shows it. */
const LEAST_ROUGHNESS = 0.15;

/** The share of uniform light that the lobe returns. */
function albedo(cosView: number, roughness: number): number {
  const power = 1 / roughness ** 2;
  const sinView = Math.sqrt(1 - cosView ** 2);
  let sum = 0;
  for (let ring = 0; ring < RINGS; ring++) {
    const cosLight = (ring + 0.5) / RINGS;
    for (let spoke = 0; spoke < SPOKES; spoke++) {
      const along = sinView * Math.sqrt(1 - cosLight ** 2) * Math.cos((Math.PI * (spoke + 0.5)) / SPOKES);
      const cosHalfSquared = (cosView + cosLight) ** 2 / (2 + 2 * (along + cosView * cosLight));
      const distribution = ((2 + power) * Math.max(1 - cosHalfSquared, 0) ** (power / 2)) / (2 * Math.PI);
      sum += (distribution * cosLight) / (4 * (cosLight + cosView - cosLight * cosView));
    }
  }
  return (2 * Math.PI * sum) / (RINGS * SPOKES);
}

const table = Array.from({ length: SIDE * SIDE }, (_, at) => {
  const [across, down] = [at % SIDE, Math.floor(at / SIDE)].map((place) => place / (SIDE - 1));
  return albedo(across ** 2, LEAST_ROUGHNESS + (1 - LEAST_ROUGHNESS) * down).toFixed(4);
});

export const SHEEN_WGSL = /* wgsl */ `
// By the root of the view's cosine, and then by roughness.
var<private> sheenTable = array<f32, ${SIDE * SIDE}>(${table});

// It may pass 1 on the outline.
fn sheenAlbedo(cosView: f32, roughness: f32) -> f32 {
  let place = saturate(vec2f(sqrt(cosView), (roughness - ${LEAST_ROUGHNESS}) / ${1 - LEAST_ROUGHNESS})) * ${SIDE - 1.001};
  let at = u32(place.y) * ${SIDE}u + u32(place.x);
  let rows = mix(vec2f(sheenTable[at], sheenTable[at + ${SIDE}u]), vec2f(sheenTable[at + 1u], sheenTable[at + ${SIDE + 1}u]), fract(place.x));
  return mix(rows.x, rows.y, fract(place.y));
}

fn sheenLobe(cosHalf: f32, cosView: f32, cosLight: f32, roughness: f32) -> f32 {
  let power = 1.0 / squared(max(roughness, ${LEAST_ROUGHNESS}));
  let distribution = (2.0 + power) * pow(max(1.0 - cosHalf * cosHalf, 1e-9), 0.5 * power) / (2.0 * PI);
  return distribution / max(4.0 * (cosLight + cosView - cosLight * cosView), 1e-4);
}
`;
