import { DebugLines, Ground, type GroundGrid } from 'scarp';
import { button, labelled, make, select } from '../elements.js';
import { chooseFiles } from '../files/drop.js';
import { areaInView, exportForBake, exportGlb } from '../files/export.js';
import { askForScale, heightmapOf } from '../files/heightmap.js';
import { USES, type Use } from '../files/uses.js';
import type { Sandbox } from '../sandbox.js';
import { outlineRegion } from '../tools/marks.js';

/** The sides of the squares on offer, in cells. A larger one would take more memory than a tab can count on. */
const AREA_CELLS = [32, 64, 128, 256];
const FIRST_AREA_CELLS = 128;

function addExports(container: HTMLElement, sandbox: Sandbox, grid: GroundGrid): () => void {
  const { app, world } = sandbox;
  const ground = world.resource(Ground);
  const metresIn = (cells: number): string => Math.round(cells * Math.min(...grid.cellSize)).toLocaleString('en');
  const side = select(
    AREA_CELLS.map((cells) => [String(cells), `${metresIn(cells)} m across`]),
    String(FIRST_AREA_CELLS),
  );
  const area = () => areaInView(sandbox, grid, Number(side.value));
  container.append(
    make('h3', {}, 'Export a model'),
    make('p', {}, 'The outlined ground, with its cliffs and rocks in full detail, for Blender or another engine.'),
    labelled('area in view', side),
    button('Export the glb', () => exportGlb(sandbox, area())),
    make('h3', {}, 'Save the world'),
  );
  if (ground.pages)
    container.append(make('p', {}, 'A paged world is too large to save here. Edit its heightmap instead.'));
  else
    container.append(
      make(
        'p',
        {},
        'A zip of the heights, the style, its art and the painted masks. Bake it, or drop it here to carry on.',
      ),
      button('Export for scarp bake', () => exportForBake(sandbox)),
    );
  return app.addSystem('late', 'sandbox.exportArea', () => outlineRegion(world.resource(DebugLines), ground, area()));
}

/** Buttons that open and export files. Returns what closes them. */
export function showFiles(container: HTMLElement, sandbox: Sandbox): () => void {
  const buttons = (Object.keys(USES) as Use[]).map((use) => button(use, () => chooseFiles(sandbox.viewer, use)));
  container.append(
    make('h3', {}, 'Open'),
    make('p', {}, 'Drop files on the picture, or choose them here. They stay on this computer.'),
    make('div', { className: 'choices' }, ...buttons),
  );
  if (heightmapOf(sandbox))
    container.append(button("Set the heightmap's scale", () => askForScale(sandbox.viewer, sandbox.request)));
  const { grid } = sandbox.world.resource(Ground);
  return grid ? addExports(container, sandbox, grid) : () => {};
}
