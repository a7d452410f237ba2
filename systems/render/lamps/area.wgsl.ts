/** Spheres, tubes and rectangles as a `Source`. */
export const AREA_WGSL = /* wgsl */ `
fn towardsBall(centre: vec3f, radius: f32, mirror: vec3f) -> vec3f {
  let toRay = mirror * dot(centre, mirror) - centre;
  return normalize(centre + toRay * saturate(radius / max(length(toRay), 1e-9)));
}

fn sphereSource(centre: vec3f, radius: f32, point: Point) -> Source {
  let sineSquared = min(radius * radius / dot(centre, centre), 1.0);
  let sine = sqrt(sineSquared);
  // A sphere that is setting behind the surface's horizon still lights it.
  let cosine = dot(point.normal, normalize(centre));
  let wrapped = select(squared(max(cosine + sine, 0.0)) / (4.0 * sine), cosine, cosine > sine);
  let solid = PI * sineSquared;
  return Source(towardsBall(centre, radius, point.mirror), vec2f(sqrt(solid)), solid, solid * wrapped);
}

// One edge's part in Lambert's formula for the light of a polygon.
fn edgeIntegral(start: vec3f, end: vec3f) -> vec3f {
  let across = cross(end, start);
  let sine = max(length(across), 1e-9);
  return across * (0.5 * atan2(sine, dot(start, end)) / sine);
}

// The light of a rectangle, as a vector whose part along a normal is the illuminance there.
fn rectangleFlux(centre: vec3f, halfX: vec3f, halfY: vec3f) -> vec3f {
  let a = normalize(centre - halfX - halfY);
  let b = normalize(centre + halfX - halfY);
  let c = normalize(centre + halfX + halfY);
  let d = normalize(centre - halfX + halfY);
  let flux = edgeIntegral(a, b) + edgeIntegral(b, c) + edgeIntegral(c, d) + edgeIntegral(d, a);
  return flux * sign(dot(flux, centre));
}

fn stripSource(direction: vec3f, flux: vec3f, aspect: f32, normal: vec3f) -> Source {
  let facing = length(flux);
  // The horizon cuts it as it would a sphere of the same light (Hill and Heitz 2016).
  let formFactor = facing / PI;
  let cut = (formFactor * formFactor + dot(flux, normal) / PI) / (formFactor + 1.0);
  let extent = sqrt(facing * vec2f(aspect, 1.0 / aspect));
  return Source(direction, extent, facing, max(PI * max(cut, 0.0), dot(flux, normal)));
}

fn tubeSource(centre: vec3f, light: Light, point: Point) -> Source {
  let radius = light.first;
  let along = dot(light.right, point.mirror);
  let nearest = (dot(centre, point.mirror) * along - dot(centre, light.right)) / max(1.0 - along * along, 1e-6);
  let onAxis = centre + light.right * clamp(nearest, -light.second, light.second);
  // From any side a tube looks like a strip.
  let sideways = unitOr(cross(light.right, centre), light.forward);
  let flux = rectangleFlux(centre, light.right * light.second, sideways * radius);
  let aspect = min(light.second, length(centre)) / radius;
  return stripSource(towardsBall(onAxis, radius, point.mirror), flux, aspect, point.normal);
}

fn rectangleSource(centre: vec3f, light: Light, point: Point) -> Source {
  let height = -dot(centre, light.forward);
  if (height <= 0.0) { return Source(point.normal, vec2f(0.0), 0.0, 0.0); }
  let up = cross(light.right, light.forward);
  let onPlane = point.mirror * (height / max(-dot(point.mirror, light.forward), 1e-3)) - centre;
  let x = clamp(dot(onPlane, light.right), -light.second, light.second);
  let y = clamp(dot(onPlane, up), -light.first, light.first);
  let flux = rectangleFlux(centre, light.right * light.second, up * light.first);
  return stripSource(normalize(centre + light.right * x + up * y), flux, light.second / light.first, point.normal);
}
`;
