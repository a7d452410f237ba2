import { type App, Camera, Ground, Transform, type Vec3, worldMatrixOf } from 'scarp';
import { extentOf, heightAt } from 'scarp/terrain';

const METRES_PER_SECOND = 60;
const CLEARANCE_METRES = 5;
/** The flight turns back after this share of the terrain's width. */
const REACH = 0.2;

/** Flies the camera out along its line of sight and back, the same way on every run, so that streaming has work. */
export function addTour(app: App): void {
  const { world } = app;
  const { field } = world.resource(Ground);
  const [camera] = world.query(Camera);
  if (!field) return;
  const matrix = worldMatrixOf(world, camera);
  const heading = Math.atan2(-matrix[8], -matrix[10]);
  const reach = REACH * extentOf(field).maxX;
  let seconds = 0;
  app.addSystem('update', 'tour', ({ dt }) => {
    seconds += dt;
    const distance = reach * Math.sin((seconds * METRES_PER_SECOND) / reach);
    const [x, z] = [matrix[12] + Math.sin(heading) * distance, matrix[14] + Math.cos(heading) * distance];
    const position: Vec3 = [x, Math.max(matrix[13], heightAt(field, x, z) + CLEARANCE_METRES || -Infinity), z];
    world.set(camera, Transform, { position });
  });
}
