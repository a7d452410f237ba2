import {
  Camera,
  CliffPatch,
  type ComponentInit,
  DirectionalLight,
  defineComponent,
  INSTANCE,
  InstancedMesh,
  lookAt,
  type Material,
  Mesh,
  type MeshData,
  OrbitCamera,
  Sky,
  Transform,
  type Vec3,
} from 'scarp';
import {
  type CliffStyle,
  type CliffStyleSpec,
  cliffMaterials,
  cliffRocks,
  type Dressing,
  dressMesh,
  dressTerrain,
  loadCliffStyle,
} from 'scarp/cliffs';
import { rockMaterial, terrainMaterial, waterMaterial } from 'scarp/terrain';
import { setAtmosphere } from './atmosphere.js';
import { pinLabels } from './labels.js';
import { deepWaterMesh } from './props/pool.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, spawnSun } from './setup.js';
import { fieldMesh, HILL_HALF_METRES, hillField, ringMesh } from './workshop/blanks.js';
import { clay, faceted } from './workshop/clay.js';

const METHODS = ['tile', 'stack', 'strata', 'displace'] as const;
const SPACING_METRES = 108;
const RING_METRES_UP = 116;
/** To the right of the middle, which leaves room for the page's panel. */
const EYE: Vec3 = [58, 30, 480];
const GAZE: Vec3 = [58, 50, 0];

const HILL = hillField();
const HILL_MESH = fieldMesh(HILL);
const RING = ringMesh();

/** Marks what is replaced when the style or a switch changes. */
const Specimen = defineComponent('Specimen', {});

type Switches = { wireframe: boolean; 'patch colours': boolean };

interface Dressed {
  readonly style: CliffStyle;
  readonly onHill: Dressing;
  readonly onRing: Dressing;
}

const placeOf = (method: number): number => (method - (METHODS.length - 1) / 2) * SPACING_METRES;

/** The meshes and rocks of a blank and its dressing: in stone, or in clay if a switch is on. */
function partsOf(
  blank: { mesh: MeshData; material: Material },
  style: CliffStyle,
  { meshes, rocks }: Dressing,
  switches: Switches,
): ComponentInit[] {
  const { wireframe, 'patch colours': coloured } = switches;
  const inClay = wireframe || coloured;
  const materials = cliffMaterials(style, { waterLevel: 0 });
  const part = (mesh: MeshData, material: Material, patch?: number): ComponentInit =>
    Mesh(inClay ? { geometry: faceted(mesh), material: clay(wireframe, patch) } : { geometry: mesh, material });
  const shapes = inClay
    ? cliffRocks(style).map(({ levels }) => ({ levels: [{ mesh: faceted(levels[0].mesh), error: 0 }] }))
    : cliffRocks(style);
  return [
    part(blank.mesh, blank.material),
    ...meshes.map(({ mesh, material }, patch) => part(mesh, materials.meshes[material], coloured ? patch : undefined)),
    InstancedMesh({ shapes, instances: rocks, material: inClay ? clay(wireframe) : materials.rocks[0] }),
  ];
}

/** Lets the page draw a frame between two pieces of work. */
const breathe = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Dresses the hill and the ring by one method. */
async function dress(method: number, chosen: CliffStyleSpec, byPatch: boolean): Promise<Dressed> {
  const bare = chosen.style === 'none';
  const style = await loadCliffStyle(bare ? { minSlope: 90 } : { ...chosen, method: METHODS[method] });
  const nothing: Dressing = { meshes: [], rocks: new Float32Array(0) };
  await breathe();
  const [onHill = nothing] = await dressTerrain(HILL, { layout: [{ style }], byPatch });
  await breathe();
  return { style, onHill, onRing: bare ? nothing : await dressMesh(RING, { ...style, minSlope: 0 }, { byPatch }) };
}

function exhibit({ style, onHill, onRing }: Dressed, method: number, switches: Switches) {
  const rock = style.material;
  const ground = terrainMaterial({ palette: rock === 'sandstone' ? 'canyon' : 'alpine', rock, heightRange: [0, 900] });
  const hillAt = Transform({ position: [placeOf(method) - HILL_HALF_METRES, 0, -HILL_HALF_METRES] });
  const ringAt = Transform({ position: [placeOf(method), RING_METRES_UP, 0] });
  const hill = partsOf({ mesh: HILL_MESH, material: ground }, style, onHill, switches);
  const ring = partsOf({ mesh: RING, material: rockMaterial({ kind: rock }) }, style, onRing, switches);
  const triangles = [...onHill.meshes, ...onRing.meshes].reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
  const rocks = (onHill.rocks.length + onRing.rocks.length) / INSTANCE.stride;
  return {
    entities: [...hill.map((part) => [hillAt, part]), ...ring.map((part) => [ringAt, part])],
    caption: `${METHODS[method]}\n${rocks > 0 ? `${rocks.toLocaleString('en')} rocks` : `${triangles.toLocaleString('en')} triangles`}`,
  };
}

/** The four cliff methods side by side, each on a hill and on a closed mesh, through `scarp/cliffs` alone. */
export function workshop({ cliffs }: SceneOptions): Scene {
  const switches: Switches = { wireframe: false, 'patch colours': false };
  let captions: readonly string[] = METHODS;
  return {
    switches,
    plugins: () => [],
    async setup(app) {
      const { world } = app;
      const sea = waterMaterial({ color: [0.005, 0.04, 0.055], ripples: 0.12 });
      world.spawn(Transform(), Mesh({ geometry: deepWaterMesh([60_000, 60_000]), material: sea, castShadow: false }));
      world.spawn(Sky({ haze: 4, clouds: 0.42, rotation: 24 }));
      world.set(spawnSun(world, directionOf(240, 9)), DirectionalLight, {
        intensity: 10,
        color: [1, 0.95, 0.75],
        shadowDistance: 900,
      });
      setAtmosphere(world, { exposure: 0.9, contrast: 1.45, fog: 5e-5 });
      world.spawn(
        Transform({ position: EYE, rotation: lookAt(EYE, GAZE) }),
        Camera({ fieldOfView: 36 }),
        OrbitCamera({ target: GAZE }),
      );

      // With no terrain, this patch dresses nothing. It holds the style, where the panel can change it.
      // There is no terrain to stream: the scene itself dresses its specimens by the patch's values.
      app.allowMissingPlugin('streaming');
      const patch = world.spawn(CliffPatch({ style: 'sandstone', ...cliffs }));
      const dressed: Dressed[] = [];
      let dressedFor = '';
      let wireframe = false;
      let busy = false;
      function show(shown: Switches): void {
        const exhibits = dressed.map((one, method) => exhibit(one, method, shown));
        for (const entity of [...world.query(Specimen)]) world.despawn(entity);
        for (const parts of exhibits.flatMap(({ entities }) => entities)) world.spawn(...parts, Specimen());
        captions = exhibits.map(({ caption }) => caption);
      }
      async function refresh(): Promise<void> {
        const { size: _, ...values } = world.get(patch, CliffPatch);
        const wanted = { ...switches };
        const key = JSON.stringify([values, wanted['patch colours']]);
        if (busy || (key === dressedFor && wanted.wireframe === wireframe)) return;
        // A wireframe is only another look for the same dressing.
        const stale = key === dressedFor ? [] : METHODS.keys();
        [busy, dressedFor, wireframe] = [true, key, wanted.wireframe];
        const spec: CliffStyleSpec = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
        try {
          for (const method of stale) dressed[method] = await dress(method, spec, wanted['patch colours']);
          show(wanted);
        } finally {
          busy = false;
        }
      }
      await refresh();
      app.addSystem('update', 'workshop', refresh);
      app.addBackgroundWork('workshop', () => busy);
    },
    overlay(app, root) {
      pinLabels(
        app,
        root,
        METHODS.map((_, method) => ({ at: [placeOf(method), -8, 0], text: () => captions[method] })),
      );
    },
  };
}
