import { vec3 } from 'gl-matrix';
import {
  DebugLines,
  Ground,
  type GroundGrid,
  type GroundQueries,
  type HeightField,
  type Region,
  type Vec3,
} from 'scarp';
import { screenRay } from 'scarp/camera';
import { raycastField } from 'scarp/terrain';
import { capturePointer, element } from '../elements.js';
import type { Sandbox } from '../sandbox.js';
import type { Brush } from './brushes.js';
import { type Border, bordersOf, drawBorders, drawRing } from './marks.js';
import { terrainHit } from './terrain-hit.js';

/** The pointer's path is followed in steps of this many pixels, and dabbed at this share of the radius apart. */
const STEP_PIXELS = 4;
const DAB_SPACING = 0.35;
/** A click does something however short it is, and a stall does not dig a well. */
const DAB_SECONDS = { least: 1 / 120, first: 0.08, most: 0.25 };

/** In a paged world, a stroke remembers the ground within this many cells of its start. */
const REMEMBERED_CELLS = 128;

export interface BrushSettings {
  /** As in `Dab`. */
  groundLayer?: string;
  /** In metres. */
  radius: number;
  /** From 0 to 1. */
  strength: number;
}

interface Place {
  readonly x: number;
  readonly y: number;
}

function squareRound([x, , z]: Vec3, reach: number): Region {
  return { minX: x - reach, minZ: z - reach, maxX: x + reach, maxZ: z + reach };
}

function copyRound(ground: GroundQueries, center: Vec3): HeightField | undefined {
  const { field } = ground;
  if (field) return { ...field, heights: field.heights.slice() };
  const grid = ground.grid as GroundGrid;
  const patch = ground.read(squareRound(center, REMEMBERED_CELLS * Math.min(...grid.cellSize)));
  if (!patch) return undefined;
  const { column, row, width: columns, height: rows, heights } = patch;
  return { ...grid, heights, window: { column, row, columns, rows } };
}

/** Turns drags into strokes of one brush, until `stop`. It reads events, since a slow frame would cut a curve short. */
export class Stroking {
  readonly #sandbox: Sandbox;
  readonly #brush: Brush;
  readonly #settings: BrushSettings;
  readonly #canvas = element('view');
  readonly #listening = new AbortController();
  readonly #stopSystem: () => void;
  /** In pixels. Undefined while the pointer is off the picture. */
  #pointer: Place | undefined;
  /** Where the pointer has been, pressed, since the last frame. */
  #path: Place[] = [];
  #pressed = false;
  /** A stroke aims at the ground as it was at the start, or rising ground would carry the brush to the camera. */
  #stroke: { readonly before: HeightField | undefined; readonly level: number; center: Vec3 } | undefined;
  #outlined: { readonly paint: unknown; readonly borders: Border[] } | undefined;

  constructor(sandbox: Sandbox, brush: Brush, settings: BrushSettings) {
    this.#sandbox = sandbox;
    this.#brush = brush;
    this.#settings = settings;
    const options = { signal: this.#listening.signal, capture: true };
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel', 'pointerleave'] as const) {
      this.#canvas.addEventListener(type, (event) => this.#follow(event), options);
    }
    this.#stopSystem = sandbox.app.addSystem('update', 'sandbox.brush', ({ realDt }) => this.#update(realDt));
  }

  stop(): void {
    this.#listening.abort();
    this.#stopSystem();
    this.#endStroke();
  }

  #follow(event: PointerEvent): void {
    const { type, isPrimary, button, buttons, offsetX: x, offsetY: y } = event;
    if (!isPrimary) return;
    const from = this.#pointer ?? { x, y };
    this.#pointer = type === 'pointerleave' ? undefined : { x, y };
    if (type === 'pointerdown' && button === 0) {
      this.#pressed = true;
      this.#path.push({ x, y });
      // The camera never hears of this press, so the drag does not turn it.
      event.stopImmediatePropagation();
      capturePointer(this.#canvas, event);
    } else if (type === 'pointermove' && this.#pressed) {
      const steps = Math.ceil(Math.hypot(x - from.x, y - from.y) / STEP_PIXELS);
      for (let step = 1; step <= steps; step++) {
        this.#path.push({ x: from.x + ((x - from.x) * step) / steps, y: from.y + ((y - from.y) * step) / steps });
      }
    }
    if (this.#pressed && (buttons & 1) === 0) this.#endStroke();
  }

  #update(seconds: number): void {
    const { world } = this.#sandbox;
    const ground = world.resource(Ground);
    if (!ground.grid) return;
    if (this.#pressed) this.#dabAlongPath(ground, seconds);
    const center = this.#stroke?.center ?? (this.#pointer && this.#groundUnder(this.#pointer));
    if (center) drawRing(world.resource(DebugLines), ground, center, this.#settings.radius, this.#brush.color);
    if (this.#brush.layer === 'paint') this.#outlinePaint(ground);
  }

  #dabAlongPath(ground: GroundQueries, seconds: number): void {
    const { radius, strength, groundLayer } = this.#settings;
    const least = this.#stroke ? DAB_SECONDS.least : DAB_SECONDS.first;
    const path = this.#path.splice(0);
    const hits = path.map((place) => this.#groundUnder(place)).filter((hit) => hit !== undefined);
    if (hits.length > 0) this.#stroke ??= { before: copyRound(ground, hits[0]), level: hits[0][1], center: hits[0] };
    const stroke = this.#stroke;
    if (!stroke) return;
    const centers = hits.length > 0 ? [hits[0]] : [stroke.center];
    for (const hit of hits)
      if (vec3.distance(hit, centers[centers.length - 1]) >= DAB_SPACING * radius) centers.push(hit);
    stroke.center = hits.at(-1) ?? stroke.center;
    const amount = strength * Math.max(least, Math.min(seconds, DAB_SECONDS.most) / centers.length);
    for (const center of centers) {
      const region = squareRound(center, radius);
      if (!ground.isLoaded(region)) continue;
      const change = this.#brush.changeFor({ ground, center, radius, amount, level: stroke.level, groundLayer });
      this.#sandbox.edits.dab(this.#brush.layer, region, change);
    }
  }

  #endStroke(): void {
    const ground = this.#sandbox.world.resource(Ground);
    if (ground.grid && this.#path.length > 0) this.#dabAlongPath(ground, 0);
    this.#pressed = false;
    this.#stroke = undefined;
    this.#sandbox.edits.endStroke();
  }

  #groundUnder({ x, y }: Place): Vec3 | undefined {
    const { world, camera } = this.#sandbox;
    const { clientWidth, clientHeight } = this.#canvas;
    const ray = screenRay(world, camera, { x: x / clientWidth, y: y / clientHeight });
    const before = this.#stroke?.before;
    return ((before && raycastField(before, ray)) ?? terrainHit(world.resource(Ground), ray))?.point;
  }

  #outlinePaint(ground: GroundQueries): void {
    const { world, project } = this.#sandbox;
    const { paint } = project;
    if (!paint) return;
    if (this.#outlined?.paint !== paint)
      this.#outlined = { paint, borders: bordersOf(ground.grid as GroundGrid, paint) };
    drawBorders(world.resource(DebugLines), ground, this.#outlined.borders);
  }
}
