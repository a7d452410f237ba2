import type { RenderTarget } from '../../../components/render-features.js';
import { TRACED_ROUGHNESS } from '../quality.js';

/** One filtered `Cell` for each ray. Its extras are the share of the sky that is hidden, and its age. */
export const GATHERED: RenderTarget = { name: 'gathered', format: 'rgba32uint', coarse: true };

/** SSR and SSAO work on a coarse grid of cells. A cell stands for the first pixel in it. Needs the `view` input. */
export const SCREEN_WGSL = /* wgsl */ `
override STRIDE = 2;

// A cell holds all that a neighbour needs to judge it by, so that a filter reads one texel for each tap.
struct Cell {
  reflection: vec4f,
  distance: f32,
  // Two numbers from 0 to 1, whose meaning depends on the pass.
  extra: vec2f,
  // The normal and the roughness.
  finish: vec4f,
}

fn packCell(cell: Cell) -> vec4u {
  let distance = pack2x16float(vec2f(clamp(cell.distance, -BRIGHTEST, BRIGHTEST), 0.0));
  return vec4u(
    pack2x16float(cell.reflection.xy),
    pack2x16float(cell.reflection.zw),
    distance | pack4x8unorm(vec4f(0.0, 0.0, cell.extra)),
    pack4x8snorm(cell.finish),
  );
}

fn unpackCell(words: vec4u) -> Cell {
  let reflection = vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
  return Cell(reflection, unpack2x16float(words.z).x, unpack4x8unorm(words.z).zw, unpack4x8snorm(words.w));
}

fn within(cell: vec2i) -> vec2i { return clamp(cell, vec2i(0), (vec2i(view.size) - 1) / STRIDE); }

// How much a distance may differ in the next cell, on one surface.
fn distanceTolerance(distance: f32, cosView: f32) -> f32 {
  return f32(STRIDE) * pixelMetres(distance) * (2.0 + 3.0 / max(abs(cosView), 0.03)) + 0.004 * abs(distance);
}

fn nearness(distance: f32, other: f32, tolerance: f32) -> f32 { return saturate(2.0 - 2.0 * abs(other - distance) / tolerance); }

fn likeness(finish: vec4f, other: vec4f) -> f32 {
  let difference = (finish - other) * vec4f(1.5, 1.5, 1.5, 6.0);
  return squared(saturate(1.0 - dot(difference, difference)));
}

// The weight of the screen-space tier.
fn tracedShare(roughness: f32) -> f32 {
  return 1.0 - smoothstep(${TRACED_ROUGHNESS.full}, ${TRACED_ROUGHNESS.none}, roughness);
}
`;
