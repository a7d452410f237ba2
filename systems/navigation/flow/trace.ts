import type { Vec3 } from '../../../engine/math/types.js';
import { builtHeight } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';
import { FieldReader } from './field-reader.js';
import type { FlowField } from './flow-field.js';

/** A corner is put where the way has turned by about 6° from the line since the last one. */
const STRAIGHT_COSINE = 0.995;
const STEP_CELLS = 0.7;
/** A trace ends at a wall that the field does not know of yet. */
const MOST_IDLE_STEPS = 32;

/** The corners of the way that a field leads from a point, without its end. A height is NaN on the terrain. */
export function traceField(surface: Surface, { data }: FlowField, from: Vec3, radius: number): Vec3[] {
  const corners: Vec3[] = [];
  const [reader, walker] = [new FieldReader(), new Walker()];
  const standAt = ([x, y, z]: Vec3): void => {
    Object.assign(walker, {
      x,
      z,
      radius,
      floor: surface.floorAt(x, Number.isNaN(y) ? surface.base.heightAt(x, z, y) : y, z, radius),
    });
  };
  standAt(from);
  let [least, idleSteps] = [Infinity, 0];
  while (data && idleSteps++ < MOST_IDLE_STEPS) {
    const { x, z, floor } = walker;
    if (!Object.assign(reader, { x, z, floor, radius }).read(surface, data)) break;
    if (reader.toGo < least) [least, idleSteps] = [reader.toGo, 0];
    if (reader.link) {
      corners.push(reader.link.entry, reader.link.exit);
      standAt(reader.link.exit);
      continue;
    }
    if (reader.wayX === 0 && reader.wayZ === 0) break;
    const map = mapOf(surface, floor);
    const [lastX, , lastZ] = corners.at(-1) ?? from;
    const run = Math.sqrt((x - lastX) * (x - lastX) + (z - lastZ) * (z - lastZ));
    if ((x - lastX) * reader.wayX + (z - lastZ) * reader.wayZ < STRAIGHT_COSINE * run) {
      corners.push([x, builtHeight(map, x, z), z]);
    }
    walker.runX = reader.wayX * STEP_CELLS * map.cellSize;
    walker.runZ = reader.wayZ * STEP_CELLS * map.cellSize;
    walker.slide(surface);
  }
  return corners;
}
