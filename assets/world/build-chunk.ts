import { check, refusal } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import type { Vec3 } from '../../engine/math/types.js';
import { type Box, boxOfBoxes, boxOfInstances, boxOfTriangles, movedBy } from '../geometry/bounds.js';
import { isInstanceShape, isInstances, isMaterial } from '../geometry/checks.js';
import { INSTANCE, INSTANCE_VALUES, instanceCount } from '../geometry/instances.js';
import { ROCK_KINDS } from '../materials/kinds.js';
import { type HeightField, indexOf } from '../terrain/height-field.js';
import { heightRangeIn, type SampleWindow } from '../terrain/window.js';
import { type BuiltLayer, bytesOf, type Chunk, chunkOf, faultOfArt } from './chunk.js';
import { type ChunkAddress, childOf, quadrantsOf, regionOf, windowOf } from './grid.js';
import { drawnHeightOf } from './layers/drawn-ground.js';
import { inputsAt } from './layers/inputs.js';
import type { Art, ArtLibrary, ChunkPart, LayerBuilder, LayerContent } from './layers/layer.js';
import { checkPlain } from './plain.js';
import { allFinite, checkedMesh } from './tileset/sound-mesh.js';

/** Layers of a chunk that have been built elsewhere. */
export type EarlierLayers = Pick<Chunk, 'origin' | 'layers'>;

const isArt = is.object<Art>({
  material: is.anyOf(isMaterial, is.null),
  kind: is.choice([...ROCK_KINDS, 'terrain']),
  shapes: is.list(isInstanceShape),
  castShadow: is.boolean,
  collider: is.anyOf(is.string, is.null),
});
const isContent = is.object<LayerContent>({
  parts: is.list(
    is.object(
      { art: is.string, mesh: is.anything, instances: isInstances, values: is.anything },
      { required: ['art'] },
    ),
  ),
  data: is.anything,
  error: is.number({ min: 0 }),
});

/** How far from 1 the length of a quaternion may be, as in a component's field. */
const ROUNDED_LENGTH_ERROR = 0.05;

const libraries = new WeakMap<LayerBuilder, Promise<ArtLibrary>>();

export function artOfLayer(layer: LayerBuilder): Promise<ArtLibrary> {
  const make = async (): Promise<ArtLibrary> => {
    const made = (await layer.art?.(layer.settings)) ?? {};
    check(`The chunk layer "${layer.name}": art`, made, is.record(isArt));
    return made;
  };
  const art = libraries.get(layer) ?? naming(layer, make);
  libraries.set(layer, art);
  return art;
}

/**
 * The one chunk builder, for live workers and the baker. A chunk depends on its address, the field and the layers
 * alone. The result leaves the earlier layers out.
 */
export async function buildChunk(
  field: HeightField,
  layers: readonly LayerBuilder[],
  address: ChunkAddress,
  earlier?: EarlierLayers,
): Promise<Chunk> {
  const { minX, minZ } = regionOf(field, address);
  const ground = boxOfGround(field, windowOf(field, address));
  // Whole metres, so that neighbours round their vertices to the same grid when they are compressed.
  const origin: Vec3 = earlier?.origin ?? [Math.round(minX), Math.round(ground.min[1]), Math.round(minZ)];
  const built: BuiltLayer[] = [];
  let finer: number[] | undefined;
  for (const layer of layers) {
    const inputs = inputsAt(layer, field, address);
    const read = [...(earlier?.layers ?? []), ...built].filter(({ name, info }) => info && layer.after?.includes(name));
    const content = await naming(layer, async () =>
      layer.build({
        ...inputs,
        origin,
        layers: Object.fromEntries(read.map(({ name, parts, data }) => [name, { parts, data }])),
        heightAt: drawnHeightOf(inputs),
      }),
    );
    if (content === null) {
      built.push({ name: layer.name, parts: [] });
      continue;
    }
    const art = await artOfLayer(layer);
    const parts = await naming(layer, async () => checkedParts(content, art));
    const { data, error = inputs.tolerance } = content;
    const whole = inputs.step === 1 && error === 0;
    if (!whole) finer ??= quadrantsWithGround(field, address);
    const info = {
      box: boxOfBoxes([ground, ...parts.map((part) => movedBy(boxOfPart(part, art), origin))]),
      error,
      quadrants: whole ? [] : (finer as number[]),
      bytes: bytesOf({ parts, data }),
    };
    built.push({ name: layer.name, parts, data, info });
  }
  return chunkOf(origin, built);
}

export function quadrantsWithGround(field: HeightField, address: ChunkAddress): number[] {
  return quadrantsOf(field, address).filter((quadrant) =>
    hasGround(field, windowOf(field, childOf(address, quadrant))),
  );
}

/** Says which layer a failure was in, unless it is a refusal that speaks for itself. */
export async function naming<Result>({ name }: LayerBuilder, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof ScarpError) throw cause;
    const error = new ScarpError('bad-usage', `The chunk layer "${name}" failed: ${messageOf(cause)}`, { cause });
    throw Object.assign(error, { stack: (cause as Error)?.stack ?? error.stack });
  }
}

/** Leaves out those that are empty. */
function checkedParts(content: LayerContent, art: ArtLibrary): ChunkPart[] {
  if (!isContent.accepts(content)) throw new Error(refusal('content', content, isContent));
  const { parts = [], data } = content;
  checkPlain(data, "A chunk layer's data");
  for (const part of parts) {
    if ('mesh' in part) checkedMesh(part.mesh);
    else if (!part.instances) throw new Error('a part needs a mesh or instances');
    else if (!allFinite(part.instances)) throw new Error('an instance has a number that is not finite');
    if ('values' in part && part.values && !hasValuesForEach(part.values, part.instances)) {
      throw new Error(`values must be a Float32Array of ${INSTANCE_VALUES} finite numbers for each instance`);
    }
    const fault = faultOfArt(part, art) ?? ('mesh' in part ? undefined : faultOfRotations(part.instances));
    if (fault) throw new Error(fault);
  }
  return parts.filter((part) => ('mesh' in part ? part.mesh.indices : part.instances).length > 0);
}

function hasValuesForEach(values: Float32Array, instances: Float32Array): boolean {
  const length = INSTANCE_VALUES * instanceCount(instances);
  return values instanceof Float32Array && values.length === length && allFinite(values);
}

function faultOfRotations(instances: Float32Array): string | undefined {
  for (let at = INSTANCE.rotation; at < instances.length; at += INSTANCE.stride) {
    const length = Math.hypot(instances[at], instances[at + 1], instances[at + 2], instances[at + 3]);
    if (Math.abs(length - 1) > ROUNDED_LENGTH_ERROR) {
      return `an instance's rotation must be a unit quaternion, not [${instances.subarray(at, at + 4).join(', ')}]`;
    }
  }
  return undefined;
}

export function hasGround(field: HeightField, { column, row, columns, rows }: SampleWindow): boolean {
  for (let line = row; line < row + rows; line++) {
    const start = indexOf(field, column, line);
    if (field.heights.subarray(start, start + columns).some((height) => !Number.isNaN(height))) return true;
  }
  return false;
}

function boxOfGround(field: HeightField, window: SampleWindow): Box {
  const range = heightRangeIn(field, window);
  const [low, high] = range[0] <= range[1] ? range : [0, 0];
  const [cellX, cellZ] = field.cellSize;
  return {
    min: [window.column * cellX, low, window.row * cellZ],
    max: [(window.column + window.columns - 1) * cellX, high, (window.row + window.rows - 1) * cellZ],
  };
}

function boxOfPart(part: ChunkPart, art: ArtLibrary): Box {
  if ('mesh' in part) return boxOfTriangles(part.mesh.positions, part.mesh.indices);
  const names = new Set([part.art, art[part.art].collider ?? part.art]);
  return boxOfBoxes([...names].map((name) => boxOfInstances(part.instances, art[name].shapes ?? [])));
}
