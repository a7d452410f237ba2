// A biome with a game's own plant, a clearing, wind and a felled tree. This OBJ is in its URL; a glTF file's path works the same.
import { type App, Biome, Clearing, Ground, Terrain, Transform, Wind } from 'scarp';
import { streaming } from 'scarp/streaming';
import { Trees, vegetation } from 'scarp/vegetation';
import { spawnCamera, spawnDaylight } from './common/stage.js';

/** A palm, 10 m tall. Each vertex has a position and a colour. */
function palm(): string {
  const lines: string[] = [];
  const face = (color: string, ...corners: [turn: number, out: number, up: number][]): void => {
    for (const [turn, out, up] of corners)
      lines.push(`v ${out * Math.cos(turn)} ${up} ${out * Math.sin(turn)} ${color}`);
    lines.push('f -3 -2 -1');
  };
  for (let side = 0; side < 6; side++)
    face('0.45 0.36 0.27', [side * 1.05, 0.3, -0.3], [0, 0, 10], [(side + 1) * 1.05, 0.3, -0.3]);
  for (let frond = 0; frond < 22; frond++) {
    const rib = (along: number): number => 9.3 + (frond / 7) * along - 2.2 * along * along;
    for (let along = 0.1; along < 1; along += 0.075) {
      for (const side of [-1, 1]) {
        const tip: [number, number, number] = [
          2.4 * frond + (0.2 * side) / (along + 0.2),
          3.4 * along + 0.5,
          rib(along) - 0.4,
        ];
        face('0.3 0.45 0.16', [2.4 * frond, 3.4 * along, rib(along)], tip, [
          2.4 * frond,
          3.4 * along + 0.25,
          rib(along + 0.075),
        ]);
      }
    }
  }
  return `data:model/obj,${encodeURIComponent(lines.join('\n'))}`;
}

export default async function setup(app: App): Promise<void> {
  await app.use(streaming());
  await app.use(vegetation());
  const { world } = app;
  const heights = new Float32Array(129 * 129).map(
    (_, at) => 4 * Math.sin((at % 129) / 14) + 5 * Math.cos(at / 129 / 19),
  );
  world.spawn(Terrain({ source: { width: 129, height: 129, cellSize: [2, 2], heights } }));
  // This could be a file, which may also start from a built-in biome: { "biome": "desert", "plants": { ... } }.
  const source = {
    zones: { grove: { slope: [0, 25], patches: { size: 60, cover: 0.5 } } },
    plants: {
      palm: { model: palm(), height: [5, 13], density: 160, where: { zone: 'grove' } },
      fern: { form: 'fern', height: [0.5, 1.2], density: 2500, where: { zone: 'grove' } },
    },
  } as const;
  world.spawn(Biome({ source }), Wind({ speed: 9, bearing: 90 }));
  world.spawn(Transform({ position: [128, 0, 200] }), Clearing({ radius: 6 }));
  spawnDaylight(world);
  await app.settle();

  const trees = world.resource(Trees);
  const inTheWay = trees.nearest(128, 190, 20);
  if (inTheWay) trees.fell(inTheWay);
  const y = world.resource(Ground).heightAt(128, 200);
  spawnCamera(world, [128, y + 2.5, 200], [128, y + 8, 150]);
}
