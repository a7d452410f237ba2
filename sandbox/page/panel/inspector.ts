import { type ComponentType, DebugLines, type EntityHandle, Terrain, Transform, type Vec3, worldMatrixOf } from 'scarp';
import { labelled, make } from '../elements.js';
import { mayLeave } from '../files/heightmap.js';
import { showError } from '../messages.js';
import { type Sandbox, TERRAIN_LOOKS } from '../sandbox.js';
import { EntityList } from './entity-list.js';
import type { FieldActions } from './field-editor.js';
import { editorFor } from './fields.js';

const REFRESH_MS = 200;
/** The fields of a `Terrain` that load the same samples again. */
const TERRAIN_SCALES = ['cellSize', 'heightRange', 'encoding', 'byteOrder', 'heightUnit'];
/** The axes that mark the selection are this share of its distance long, so that they keep their size on screen. */
const AXIS_SHARE = 0.06;
const AXIS_COLORS: readonly Vec3[] = [
  [1, 0.1, 0.08],
  [0.2, 0.9, 0.1],
  [0.1, 0.35, 1],
];

interface ComponentView {
  readonly component: ComponentType;
  readonly element: HTMLElement;
  update(): void;
}

function viewOf(sandbox: Sandbox, entity: EntityHandle, component: ComponentType): ComponentView {
  const { world } = sandbox;
  const actionsFor = (name: string): FieldActions => ({
    async write(change) {
      try {
        const value = change(world.get(entity, component)[name]);
        const reloads = component === Terrain && !TERRAIN_LOOKS.includes(name);
        if (reloads && !(await mayLeave(sandbox.project, { sameGrid: TERRAIN_SCALES.includes(name) }))) return;
        await sandbox.change(entity, component, { [name]: value });
      } catch (error) {
        showError(error);
      }
    },
    follow(other) {
      sandbox.selected = other;
    },
  });
  const editors = Object.entries(component.schema).map(([name, field]) => ({
    name,
    ...editorFor(field, actionsFor(name)),
  }));
  const rows = editors.map(({ name, controls }) => labelled(name, ...controls));
  return {
    component,
    element: make('details', { open: true }, make('summary', {}, component.name), ...rows),
    update() {
      const values = world.get(entity, component);
      for (const { name, show } of editors) show(values[name]);
    },
  };
}

function markSelection({ world, selected, camera }: Sandbox): void {
  if (!(selected && world.has(selected, Transform))) return;
  const matrix = worldMatrixOf(world, selected.entity);
  const eye = worldMatrixOf(world, camera);
  const [x, y, z] = matrix.subarray(12);
  const length = AXIS_SHARE * Math.hypot(x - eye[12], y - eye[13], z - eye[14]);
  for (const [axis, color] of AXIS_COLORS.entries()) {
    const [dx, dy, dz] = matrix.subarray(4 * axis);
    const scale = length / Math.hypot(dx, dy, dz);
    const tip: Vec3 = [x + dx * scale, y + dy * scale, z + dz * scale];
    world.resource(DebugLines).line([x, y, z], tip, { color, width: 3, onTop: true });
  }
}

/** A list of the entities, and the selected one's fields, live. Returns what closes it. */
export function showInspector(container: HTMLElement, sandbox: Sandbox): () => void {
  const { app, world } = sandbox;
  const details = make('div', { className: 'components' });
  const list = new EntityList(world, (entity) => {
    sandbox.selected = world.handle(entity);
    update();
  });
  let shown: { entity?: EntityHandle; views: ComponentView[] } | undefined;

  function update(): void {
    const entity = sandbox.selected?.alive ? sandbox.selected : undefined;
    const components = entity ? world.componentsOf(entity) : [];
    const isCurrent = (views: ComponentView[]): boolean =>
      views.length === components.length && views.every(({ component }) => components.includes(component));
    if (!(shown && shown.entity === entity && isCurrent(shown.views))) {
      shown = { entity, views: entity ? components.map((component) => viewOf(sandbox, entity, component)) : [] };
      const heading = entity
        ? make('h3', {}, `Entity #${entity.entity}`)
        : make('p', {}, 'Choose an entity to see its fields.');
      details.replaceChildren(heading, ...shown.views.map(({ element }) => element));
    }
    list.update(entity?.entity);
    for (const view of shown.views) view.update();
  }

  container.append(list.element, details);
  update();
  const timer = setInterval(update, REFRESH_MS);
  const stopMarking = app.addSystem('late', 'sandbox.selection', () => markSelection(sandbox));
  return () => {
    clearInterval(timer);
    stopMarking();
  };
}
