// Orders and rounds a document's vertices so that meshopt packs them well, and gives its meshes levels of detail.
import {
  Accessor,
  type Document,
  type GLTF,
  type Mesh,
  Primitive,
  type PrimitiveTarget,
  PropertyType,
} from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import { MeshoptEncoder } from 'meshoptimizer';
import { geometryOf } from '../gltf/geometry.js';
import { LEVELS_KEY } from '../gltf/levels.js';
import { FEWEST_TRIANGLES } from '../limits.js';
import { simplify } from '../simplify.js';
import { keepClipsExact } from './clips.node.js';

/** Positions are rounded to about this many steps across their mesh, and UVs to this many across a texture. */
const STEPS = { position: 2 ** 16, uv: 2 ** 15 };
const UNUSED = 0xffffffff;

type Holder = Primitive | PrimitiveTarget;

/** Returns what amends the written JSON. Levels are written as the primitives of a last mesh, which that takes away. */
export async function optimizeGeometry(document: Document): Promise<(json: GLTF.IGLTF) => void> {
  await MeshoptEncoder.ready;
  const root = document.getRoot();
  const [buffer = document.createBuffer(), ...others] = root.listBuffers();
  for (const accessor of root.listAccessors()) accessor.setBuffer(buffer).setSparse(false);
  for (const other of others) other.dispose();
  const meshes = root.listMeshes();
  const spare = document.createMesh();
  /** Primitives that shared their geometry still do. */
  const done = new Map<string, Primitive>();
  const ids = new Map(root.listAccessors().map((accessor, at) => [accessor as Accessor | null, at]));
  for (const mesh of meshes) {
    const step = positionStep(mesh);
    for (const primitive of mesh.listPrimitives()) {
      const holders = [primitive, ...primitive.listTargets()];
      const key = `${step} ${primitive.getMode()} ${ids.get(primitive.getIndices())} ${holders.map((one) => one.listSemantics().map((name) => name + ids.get(one.getAttribute(name))))}`;
      const twin = done.get(key);
      if (twin) copyGeometry(twin, primitive);
      else if (primitive.getAttribute('POSITION')) {
        done.set(key, primitive);
        rewrite(document, primitive, step);
        await addLevels(document, primitive, spare);
      }
    }
  }
  for (const accessor of root.listAccessors()) {
    if (accessor.listParents().every(({ propertyType }) => propertyType === PropertyType.ROOT)) accessor.dispose();
  }
  document.createExtension(KHRMeshQuantization).setRequired(true);
  const { FILTER } = EXTMeshoptCompression.EncoderMethod;
  document.createExtension(EXTMeshoptCompression).setRequired(true).setEncoderOptions({ method: FILTER });
  const restoreClips = keepClipsExact(document);
  return (json) => {
    restoreClips(json);
    const levels = json.meshes?.pop()?.primitives ?? [];
    for (const { extras } of (json.meshes ?? []).flatMap(({ primitives }) => primitives)) {
      const own = extras?.[LEVELS_KEY] as { indices: number; error: number }[] | undefined;
      if (extras && own)
        extras[LEVELS_KEY] = own.map(({ indices, error }) => ({ indices: levels[indices].indices, error }));
    }
    if (json.meshes?.length === 0) delete json.meshes;
  };
}

/** One for all its primitives, so that they still meet. A power of two leaves the low bits of a float empty. */
function positionStep(mesh: Mesh): number {
  const positions = mesh.listPrimitives().flatMap((primitive) => primitive.getAttribute('POSITION') ?? []);
  const sides = positions.flatMap((one) => one.getMax([]).map((most, axis) => most - one.getMin([])[axis]));
  return 2 ** Math.floor(Math.log2(sides.reduce((a, b) => Math.max(a, b), 1e-30) / STEPS.position));
}

function copyGeometry(from: Primitive, to: Primitive): void {
  const sources = [from, ...from.listTargets()];
  for (const [at, holder] of [to, ...to.listTargets()].entries()) {
    for (const name of holder.listSemantics()) holder.setAttribute(name, sources[at].getAttribute(name));
  }
  to.setIndices(from.getIndices()).setExtras({ ...to.getExtras(), [LEVELS_KEY]: from.getExtras()[LEVELS_KEY] });
}

function indexAccessor(document: Document, indices: Uint32Array, vertexCount: number): Accessor {
  const array = vertexCount < 2 ** 16 ? new Uint16Array(indices) : new Uint32Array(indices);
  return document.createAccessor('', document.getRoot().listBuffers()[0]).setArray(array);
}

/** For each vertex, the first that has all the same values. */
function firstAlike(holders: readonly Holder[], count: number): Uint32Array {
  const accessors = holders.flatMap((holder) => holder.listAttributes());
  const firsts = new Map<string, number>();
  return new Uint32Array(count).map((_, vertex) => {
    const key = accessors.map((accessor) => accessor.getElement(vertex, [])).join();
    if (!firsts.has(key)) firsts.set(key, vertex);
    return firsts.get(key) as number;
  });
}

function rewrite(document: Document, primitive: Primitive, step: number): void {
  const holders = [primitive, ...primitive.listTargets()];
  const count = (primitive.getAttribute('POSITION') as Accessor).getCount();
  const given = primitive.getIndices()?.getArray();
  const indices = given ? new Uint32Array(given) : firstAlike(holders, count);
  const [places, kept] = MeshoptEncoder.reorderMesh(indices, primitive.getMode() === Primitive.Mode.TRIANGLES, true);
  for (const holder of holders) {
    for (const name of holder.listSemantics()) {
      const accessor = holder.getAttribute(name) as Accessor;
      const [values, width] = [accessor.getArray() as Float32Array<ArrayBuffer>, accessor.getElementSize()];
      const steps = name === 'POSITION' ? step : name.startsWith('TEXCOORD') && 1 / STEPS.uv;
      const unit = accessor.getComponentType() === Accessor.ComponentType.FLOAT && steps;
      const moved = values.slice(0, kept * width);
      for (let vertex = 0; vertex < places.length; vertex++) {
        for (let part = 0; part < width && places[vertex] !== UNUSED; part++) {
          const value = values[vertex * width + part];
          moved[places[vertex] * width + part] = unit ? Math.round(value / unit) * unit : value;
        }
      }
      holder.setAttribute(name, accessor.clone().setArray(moved));
    }
  }
  primitive.setIndices(indexAccessor(document, indices, kept));
}

/** Only for what is drawn with the file's own vertices. The levels of the rest are made as it is loaded. */
async function addLevels(document: Document, primitive: Primitive, spare: Mesh): Promise<void> {
  const { [LEVELS_KEY]: _, ...extras } = primitive.getExtras();
  primitive.setExtras(extras);
  const isRigid = primitive.listTargets().length === 0 && !primitive.getAttribute('JOINTS_0');
  const isLarge = (primitive.getIndices() as Accessor).getCount() >= 3 * FEWEST_TRIANGLES;
  if (!(isRigid && isLarge && primitive.getMode() === Primitive.Mode.TRIANGLES && primitive.getAttribute('NORMAL')))
    return;
  const mesh = geometryOf(primitive, []);
  const levels = (await simplify({ mesh })).map(({ indices, error }) => {
    spare.addPrimitive(
      document.createPrimitive().setIndices(indexAccessor(document, indices, mesh.positions.length / 3)),
    );
    return { indices: spare.listPrimitives().length - 1, error };
  });
  primitive.setExtras({ ...extras, [LEVELS_KEY]: levels });
}
