// The usual ECS suite, and churn in a large world: in Scarp, in koota and in raw bitecs.
import { inBitecs, inKoota, inScarp } from './ecs/libraries.mjs';
import { race, report } from './measure.mjs';

const MANY = 100_000;
const FEW = 1000;

const define = (ecs, names) => [...names].map((name) => ecs.component(name));
const populate = (ecs, count, components) => Array.from({ length: count }, () => ecs.spawn(components));

/** Each sets a world up, and returns one round of work and a figure that must come out the same in every library. */
const CASES = {
  'Packed iteration, 1 query': (ecs) => {
    const all = define(ecs, 'ABCDE');
    populate(ecs, 5 * FEW, all);
    return { repeats: 100, round: () => ecs.increment(all[0]), outcome: () => ecs.sum(all[0]) };
  },
  'Packed iteration, 5 queries': (ecs) => {
    const all = define(ecs, 'ABCDE');
    populate(ecs, FEW, all);
    return { repeats: 100, round: () => all.forEach(ecs.increment), outcome: () => ecs.sum(all[4]) };
  },
  'Simple iteration': (ecs) => {
    const [A, B, C, D, E] = define(ecs, 'ABCDE');
    for (const more of [[], [C], [C, D], [C, E]]) populate(ecs, FEW, [A, B, ...more]);
    function round() {
      ecs.swap(A, B);
      ecs.swap(C, D);
      ecs.swap(C, E);
    }
    return { repeats: 101, round, outcome: () => ecs.sum(C) };
  },
  'Fragmented iteration': (ecs) => {
    const [Data, ...letters] = define(ecs, '*ABCDEFGHIJKLMNOPQRSTUVWXYZ');
    for (const letter of letters) populate(ecs, 100, [letter, Data]);
    function round() {
      ecs.increment(Data);
      ecs.increment(letters[25]);
    }
    return { repeats: 100, round, outcome: () => ecs.sum(Data) };
  },
  'Entity cycle': (ecs) => {
    const [A, B] = define(ecs, 'AB');
    populate(ecs, FEW, [A]);
    return churn(
      ecs,
      [B],
      () => ecs.spawnMany(ecs.count(A), B),
      () => ecs.despawnAll(B),
    );
  },
  'Add and remove': (ecs) => {
    const [A, B] = define(ecs, 'AB');
    populate(ecs, FEW, [A]);
    return churn(
      ecs,
      [B],
      () => ecs.add(ecs.query(A), B),
      () => ecs.remove(ecs.query(B), B),
    );
  },
  'Add and remove a component on 1,000 of 100,000': (ecs) => {
    const [A, B, C] = define(ecs, 'ABC');
    const some = populate(ecs, MANY, [A, B]).filter((_, i) => i % (MANY / FEW) === 0);
    return churn(
      ecs,
      [A, C],
      () => ecs.add(some, C),
      () => ecs.remove(some, C),
    );
  },
  'Spawn and despawn 1,000 among 100,000': (ecs) => {
    const [A, B, C] = define(ecs, 'ABC');
    populate(ecs, MANY, [A, B]);
    return churn(
      ecs,
      [A],
      () => ecs.spawnMany(FEW, A, C),
      () => ecs.despawnAll(C),
    );
  },
};

/** A query that the change affects is read after each half, so that no library can put its upkeep off. */
function churn(ecs, terms, make, undo) {
  let matches = 0;
  function round() {
    make();
    matches += ecs.count(...terms);
    undo();
    matches += ecs.count(...terms);
  }
  return { repeats: 3, round, outcome: () => matches };
}

for (const [name, setUp] of Object.entries(CASES)) {
  const libraries = { scarp: inScarp(), koota: inKoota(), bitecs: inBitecs(MANY + 2 * FEW) };
  const cases = Object.entries(libraries).map(([library, ecs]) => ({ library, ...setUp(ecs) }));
  const contenders = cases.map(({ library, repeats, round }) => [
    library,
    () => {
      for (let i = 0; i < repeats; i++) round();
    },
  ]);
  const ms = await race(Object.fromEntries(contenders), { rounds: 40, warmUp: 20 });
  if (new Set(cases.map(({ outcome }) => outcome())).size > 1) throw new Error(`${name}: the libraries disagree.`);
  report(name, (1000 * ms.scarp) / cases[0].repeats, 'µs');
  report('  over koota', ms.scarp / ms.koota, 'x', { atMost: 1 });
  report('  over raw bitecs', ms.scarp / ms.bitecs, 'x', { atMost: 2 });
  for (const ecs of Object.values(libraries)) ecs.dispose();
}
