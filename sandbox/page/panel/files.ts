import { DebugLines, Ground, type HeightField } from 'scarp';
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

function addExports(container: HTMLElement, sandbox: Sandbox, field: HeightField): () => void {
  const { app, world } = sandbox;
  const metresIn = (cells: number): string => Math.round(cells * Math.min(...field.cellSize)).toLocaleString('en');
  const side = select(
    AREA_CELLS.map((cells) => [String(cells), `${metresIn(cells)} m across`]),
    String(FIRST_AREA_CELLS),
  );
  const area = () => areaInView(sandbox, field, Number(side.value));
  container.append(
    make('h3', {}, 'Export a model'),
    make('p', {}, 'The outlined ground, with its cliffs and rocks in full detail, for Blender or another engine.'),
    labelled('area in view', side),
    button('Export the glb', () => exportGlb(sandbox, area())),
    make('h3', {}, 'Save the world'),
    make(
      'p',
      {},
      'A zip of the heights, the style, its art and the painted masks. Bake it, or drop it here to carry on.',
    ),
    button('Export for scarp bake', () => exportForBake(sandbox)),
  );
  return app.addSystem('late', 'sandbox.exportArea', () => outlineRegion(world.resource(DebugLines), field, area()));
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
  const { field } = sandbox.world.resource(Ground);
  return field ? addExports(container, sandbox, field) : () => {};
}
