// Draws a plant from all round, for the card that stands in for it far away. The pictures hold colour, normals and sky
// light, so the card is lit as the mesh is. No GPU is needed, so a worker makes them.
import type { Pixels } from '../geometry/material.js';
import { bytesOf, TILE_TEXELS, type Tile } from './canvas.js';
import { BEARINGS, ELEVATION_STEP_RADIANS, ELEVATIONS, HEADROOM } from './impostor-layout.js';
import { cross, heading, type PlantMesh } from './plant-mesh.js';

export interface Impostor {
  /** sRGB, multiplied by alpha. */
  readonly colors: Pixels;
  /** The normal's x, y and z from 0 to 1, and the sky light, all multiplied by the colour's alpha. */
  readonly normals: Pixels;
}

export interface ImpostorJob {
  readonly meshes: readonly PlantMesh[];
  readonly tiles: readonly Tile[];
  /** How many of them come before the leaves. */
  readonly woodTiles: number;
  readonly spread: number;
  /** The texels across and down one picture. */
  readonly size: readonly [number, number];
}

/** A card cannot shade itself, so what lies under a nearer bough is painted darker, by up to `OVERHANG_SHADE`. */
const OVERHANG_TEXELS = [
  [0, 1],
  [-2, 2],
  [2, 2],
  [0, 4],
  [-3, 0],
  [3, 0],
];
const OVERHANG_DEPTH = 0.07;
const OVERHANG_SHADE = 0.6;
/** Wood is given less of the sky, so that little light seems to pass through it. */
const WOOD_SKY = 0.55;

/** One picture's texels: the nearest triangle at each, and where on it. */
class Picture {
  readonly width: number;
  readonly height: number;
  readonly triangles: Int32Array;
  /** The weights of the second and third corners. */
  readonly weights: Float32Array;
  /** Where in its tile it is. */
  readonly texels: Int32Array;
  readonly #depths: Float32Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.triangles = new Int32Array(width * height);
    this.texels = new Int32Array(width * height);
    this.weights = new Float32Array(2 * width * height);
    this.#depths = new Float32Array(width * height);
  }

  /** The share of some texels above and beside one that are nearer by enough to shade it. */
  overhung(at: number): number {
    let share = 0;
    for (const [across, up] of OVERHANG_TEXELS) {
      const over = this.#depths[at + across - up * this.width] - this.#depths[at];
      if (over > 0) share += Math.min(1, over / OVERHANG_DEPTH) / OVERHANG_TEXELS.length;
    }
    return share;
  }

  /** `places` has each vertex's x and y in texels, and its nearness. */
  draw({ indices, uvs, uvs2 }: PlantMesh, places: Float32Array, tiles: readonly Tile[]): void {
    const { width, height } = this;
    const depths = this.#depths.fill(-Infinity);
    this.triangles.fill(-1);
    for (let first = 0; first < indices.length; first += 3) {
      const a = indices[first];
      const b = indices[first + 1];
      const c = indices[first + 2];
      const x = places[3 * a];
      const y = places[3 * a + 1];
      const toBX = places[3 * b] - x;
      const toBY = places[3 * b + 1] - y;
      const toCX = places[3 * c] - x;
      const toCY = places[3 * c + 1] - y;
      const perArea = 1 / (toBX * toCY - toBY * toCX);
      const tile = tiles[uvs2[2 * a]];
      const left = Math.max(0, Math.ceil(x + Math.min(0, toBX, toCX)));
      const right = Math.min(width - 1, x + Math.max(0, toBX, toCX));
      const bottom = Math.min(height - 1, y + Math.max(0, toBY, toCY));
      for (let row = Math.max(0, Math.ceil(y + Math.min(0, toBY, toCY))); row <= bottom; row++) {
        for (let column = left, entered = false; column <= right; column++) {
          const ofB = ((column - x) * toCY - (row - y) * toCX) * perArea;
          const ofC = ((row - y) * toBX - (column - x) * toBY) * perArea;
          const ofA = 1 - ofB - ofC;
          const isInside = ofA >= 0 && ofB >= 0 && ofC >= 0;
          if (!isInside && entered) break;
          if (!isInside) continue;
          entered = true;
          const at = row * width + column;
          const depth = ofA * places[3 * a + 2] + ofB * places[3 * b + 2] + ofC * places[3 * c + 2];
          if (depth <= depths[at]) continue;
          const u = Math.floor(TILE_TEXELS * (ofA * uvs[2 * a] + ofB * uvs[2 * b] + ofC * uvs[2 * c]));
          const v = Math.floor(TILE_TEXELS * (ofA * uvs[2 * a + 1] + ofB * uvs[2 * b + 1] + ofC * uvs[2 * c + 1]));
          const texel = 4 * ((v & (TILE_TEXELS - 1)) * TILE_TEXELS + (u & (TILE_TEXELS - 1)));
          if (tile[texel + 3] < 0.5) continue;
          depths[at] = depth;
          this.triangles[at] = first;
          this.texels[at] = texel;
          this.weights[2 * at] = ofB;
          this.weights[2 * at + 1] = ofC;
        }
      }
    }
  }
}

function project(
  { positions }: PlantMesh,
  picture: Picture,
  spread: number,
  bearing: number,
  elevation: number,
): Float32Array {
  const toCamera = heading(bearing, elevation);
  const right = heading(bearing - Math.PI / 2);
  const up = cross(toCamera, right);
  const halfHeight = 0.5 * HEADROOM * Math.cos(elevation) + spread * Math.sin(elevation);
  const places = new Float32Array(positions.length);
  for (let at = 0; at < places.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1] - 0.5;
    const z = positions[at + 2];
    places[at] = 0.5 * picture.width * (1 + (x * right[0] + z * right[2]) / spread) - 0.5;
    places[at + 1] = 0.5 * picture.height * (1 - (x * up[0] + y * up[1] + z * up[2]) / halfHeight) - 0.5;
    places[at + 2] = x * toCamera[0] + y * toCamera[1] + z * toCamera[2];
  }
  return places;
}

export function paintImpostor({ meshes, tiles, woodTiles, spread, size: [across, down] }: ImpostorJob): Impostor {
  const [width, height] = [BEARINGS * across, meshes.length * ELEVATIONS * down];
  const [colors, normals] = [0, 1].map(() => new Float32Array(4 * width * height));
  const picture = new Picture(across, down);

  function resolve(mesh: PlantMesh, corner: number): void {
    for (let at = 0; at < picture.triangles.length; at++) {
      const first = picture.triangles[at];
      if (first < 0) continue;
      const to = 4 * (corner + Math.floor(at / across) * width + (at % across));
      const tileIndex = mesh.uvs2[2 * mesh.indices[first]];
      const tile = tiles[tileIndex];
      const light = 1 - OVERHANG_SHADE * picture.overhung(at);
      const sky = tileIndex < woodTiles && woodTiles < tiles.length ? WOOD_SKY : 1;
      const texel = picture.texels[at];
      for (let index = 0; index < 3; index++) {
        const vertex = mesh.indices[first + index];
        const weight =
          index > 0 ? picture.weights[2 * at + index - 1] : 1 - picture.weights[2 * at] - picture.weights[2 * at + 1];
        for (let part = 0; part < 3; part++) {
          colors[to + part] += (weight * light * mesh.colors[4 * vertex + part] * tile[texel + part]) / tile[texel + 3];
          normals[to + part] += weight * (0.5 + 0.5 * mesh.normals[3 * vertex + part]);
        }
        normals[to + 3] += weight * sky * mesh.uvs2[2 * vertex + 1];
      }
      colors[to + 3] = 1;
    }
  }

  for (const [variant, mesh] of meshes.entries()) {
    for (let row = 0; row < ELEVATIONS; row++) {
      for (let column = 0; column < BEARINGS; column++) {
        picture.draw(
          mesh,
          project(mesh, picture, spread, (2 * Math.PI * column) / BEARINGS, row * ELEVATION_STEP_RADIANS),
          tiles,
        );
        resolve(mesh, (variant * ELEVATIONS + row) * down * width + column * across);
      }
    }
  }
  return {
    colors: { width, height, data: bytesOf(colors, true) },
    normals: { width, height, data: bytesOf(normals, false) },
  };
}
