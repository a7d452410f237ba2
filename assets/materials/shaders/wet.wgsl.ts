/** Defines `landFinish`, which wets a layer and makes it the surface. */
export const WET_WGSL = /* wgsl */ `
const LAND_DRY_ROUGHNESS = 0.88;
const LAND_WET_ROUGHNESS = 0.2;
// Metres above open water that stay wet.
const LAND_SHORE_BAND = 0.9;

// In heights of the shore's wet band.
fn landAboveWater(input: SurfaceInput) -> f32 {
  return (input.position.y - parameters[0].y) / LAND_SHORE_BAND;
}

// From 0 to 1. Steep faces and ridges dry first, and hollows last.
fn landDampness(input: SurfaceInput, site: LandSite, hollowness: f32) -> f32 {
  let level = smoothstep(0.88, 1.0, site.normal.y);
  let drainage = saturate(0.9 - level * (0.65 + 0.3 * hollowness) + 0.25 * site.broad.x);
  let rain = saturate((parameters[0].x - 0.6 * drainage) / 0.4);
  return max(rain, 1.0 - smoothstep(0.55, 1.0, landAboveWater(input) + 0.3 * site.broad.x));
}

// Water darkens what it soaks, fills the smallest bumps, and where it stands hides them all (Lagarde 2013).
fn landFinish(input: SurfaceInput, base: Surface, layer: LandLayer, dampness: f32, puddle: f32) -> Surface {
  let wet = max(dampness, puddle);
  let film = smoothstep(0.35, 1.0, wet);
  let bump = (layer.bump - input.normal * dot(layer.bump, input.normal)) * (1.0 - 0.55 * film);
  var finished = base;
  finished.baseColor = layer.color * input.color.rgb * mix(vec3f(1.0), LAND_WET_DARKENING, saturate(1.5 * wet));
  finished.normal = mix(normalize(input.normal - bump), LAND_UP, puddle);
  let roughness = mix(LAND_DRY_ROUGHNESS, LAND_WET_ROUGHNESS + 0.15 * saturate(layer.height), film);
  finished.roughness = mix(roughness, LAND_MIRROR_ROUGHNESS, puddle);
  return finished;
}
`;
