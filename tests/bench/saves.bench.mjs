// Saves and loads 100,000 entities, beside JSON.stringify and JSON.parse of the same values, entity by entity.
import { boxMesh, defineComponent, field, Mesh, Parent, Saved, seededRandom, Transform, World } from 'scarp';
import { loadWorld, saveWorld } from 'scarp/saves';
import { race, report } from './measure.mjs';

const ENTITIES = 100_000;
const ROUNDS = { rounds: 7, warmUp: 2 };

const Loot = defineComponent('Loot', { gold: field.integer(), name: field.text(), opened: field.boolean() });
const assets = { box: boxMesh(), wood: {} };
const options = { components: [Loot], assets };

/** Chests with a lid each: in a world, and as the plain data that a game would write for them. */
function chests() {
  const random = seededRandom(1);
  const world = new World();
  const plain = [];
  const mesh = Mesh({ geometry: assets.box, material: assets.wood });
  const plainOf = (entity) => ({
    Transform: world.get(entity, Transform),
    Mesh: { ...world.get(entity, Mesh), geometry: 'box', material: 'wood' },
  });
  while (plain.length < ENTITIES) {
    const turn = Math.PI * random();
    const position = [4000 * random(), 100 * random(), 4000 * random()];
    const pose = Transform({ position, rotation: [0, Math.sin(turn), 0, Math.cos(turn)] });
    const loot = { gold: Math.floor(100 * random()), name: `chest ${plain.length}`, opened: random() < 0.5 };
    const chest = world.spawn(Saved(), pose, mesh, Loot(loot));
    const lid = world.spawn(Transform({ position: [0, 0.6, 0] }), mesh, Parent({ entity: chest }));
    plain.push({ ...plainOf(chest), Loot: loot }, { ...plainOf(lid), Parent: plain.length });
  }
  return { world, plain };
}

const { world, plain } = chests();
const [text, plainText] = [saveWorld(world, options), JSON.stringify(plain)];
const parsed = JSON.parse(text);
report(`A save of ${ENTITIES} entities`, text.length / 1e6, 'MB');
report('  the plain JSON', plainText.length / 1e6, 'MB');

const saving = await race(
  { scarp: () => saveWorld(world, options), plain: () => JSON.stringify(plain), own: () => JSON.stringify(parsed) },
  ROUNDS,
);
report('Saving', saving.scarp, 'ms');
report('  over JSON.stringify of the plain data', saving.scarp / saving.plain, '×', { atMost: 3 });
report("  over JSON.stringify of the save's own data", saving.scarp / saving.own, '×');

const loading = await race(
  {
    fresh: () => loadWorld(new World(), text, options),
    again: () => loadWorld(world, text, options),
    plain: () => JSON.parse(plainText),
    own: () => JSON.parse(text),
  },
  ROUNDS,
);
for (const [label, ms] of Object.entries({ 'into an empty world': loading.fresh, 'over as many': loading.again })) {
  report(`Loading ${label}`, ms, 'ms');
  report('  over JSON.parse of the plain text', ms / loading.plain, '×', { atMost: 3 });
  report("  over JSON.parse of the save's own text", ms / loading.own, '×');
}
