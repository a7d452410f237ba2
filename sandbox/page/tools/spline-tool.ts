// The tool that draws roads, rivers and plots.
import { DebugLines, Ground, Input, Transform, type Vec2, type Vec3 } from 'scarp';
import { screenRay } from 'scarp/camera';
import { shapePlansOf } from 'scarp/streaming';
import { labelled, make } from '../elements.js';
import { saveFile } from '../files/export.js';
import { showNotice } from '../messages.js';
import type { Sandbox } from '../sandbox.js';
import { onClick } from './clicks.js';
import { drape, drawRing } from './marks.js';
import { SPLINE_KINDS, type Spline, type SplineKind, type Splines } from './splines.js';
import { terrainHit } from './terrain-hit.js';

/** A point's ring has this share of its distance as its radius. */
const HANDLE_SHARE = 0.018;
const COLORS: Readonly<Record<SplineKind | 'picked', Vec3>> = {
  road: [1, 0.75, 0.2],
  river: [0.2, 0.7, 1],
  plot: [1, 0.4, 0.8],
  picked: [1, 1, 1],
};

export type SplineStyle = { -readonly [Key in 'kind' | 'width']: Spline[Key] };

export function splineChooser(sandbox: Sandbox, style: SplineStyle): HTMLElement {
  const select = make('select', { ariaLabel: 'kind' }, ...SPLINE_KINDS.map((kind) => make('option', {}, kind)));
  select.onchange = () => {
    style.kind = select.value as SplineKind;
    select.blur();
  };
  const save = (): void => {
    saveFile(new Blob([JSON.stringify(shapePlansOf(sandbox.world))], { type: 'application/json' }), 'shapes.json');
    sandbox.project.unsaved.delete('shapes');
    showNotice('Saved shapes.json. Give it to scarp bake with --shapes.');
  };
  return labelled('kind', select, make('button', { type: 'button', onclick: save }, 'Save'));
}

/** Returns what stops it. */
export function drawSplines(sandbox: Sandbox, splines: Splines, style: SplineStyle): () => void {
  const { app, world } = sandbox;
  const [input, ground] = [world.resource(Input), world.resource(Ground)];
  const underPointer = () => terrainHit(ground, screenRay(world, sandbox.camera, input.pointer));
  input.bind({ 'sandbox.finish': ['Enter', 'Escape'], 'sandbox.remove': ['Delete', 'Backspace'] });
  const stopClicks = onClick(sandbox, () => {
    const hit = underPointer();
    if (hit) splines.click(hit.point, HANDLE_SHARE * hit.distance, style);
  });
  const stopDrawing = app.addSystem('update', 'sandbox.splines', () => {
    if (input.pressed('sandbox.finish')) splines.finish();
    if (input.pressed('sandbox.remove')) splines.removePicked();
    const pen = world.resource(DebugLines);
    const eye = world.get(sandbox.camera, Transform).position;
    const { open, picked } = splines;
    for (const spline of splines.all) {
      for (const [index, [x, z]] of spline.points.entries()) {
        const radius = HANDLE_SHARE * Math.hypot(x - eye[0], ground.heightAt(x, z) - eye[1], z - eye[2]);
        const isPicked = picked?.spline === spline && picked.index === index;
        drawRing(pen, ground, [x, 0, z], radius, COLORS[isPicked ? 'picked' : spline.kind]);
      }
    }
    const from = picked ? picked.spline.points[picked.index] : open?.points.at(-1);
    const to = from && underPointer()?.point;
    if (from && to) drape(pen, ground, [from, [to[0], to[2]] as Vec2], COLORS.picked);
  });
  return () => {
    stopClicks();
    stopDrawing();
    splines.finish();
  };
}
