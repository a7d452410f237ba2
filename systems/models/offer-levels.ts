import { BriefWorkers } from '../../assets/formats/decoders/brief-workers.js';
import { FEWEST_TRIANGLES } from '../../assets/formats/models/limits.js';
import type { Model, ModelPart } from '../../assets/formats/models/model.js';
import { coarserLevels, type LevelSource } from '../../assets/geometry/levels.js';
import { triangleCount } from '../../assets/geometry/mesh.js';
import { messageOf } from '../../engine/errors.js';
import type { LevelService } from './levels.worker.js';

const workers = new BriefWorkers<LevelService>({
  name: 'levels',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./levels.worker.js', import.meta.url), { type: 'module' }),
});

/** Lets a renderer ask for the levels of detail of a model's meshes. An app that draws nothing never pays for them. */
export function offerLevels(model: Model): Model {
  for (const part of model.nodes.flatMap(({ parts }) => parts)) {
    if (triangleCount(part.mesh) >= FEWEST_TRIANGLES && !part.mesh.topology && !coarserLevels.has(part.mesh))
      coarserLevels.set(part.mesh, sourceFor(part));
  }
  return model;
}

function sourceFor({ mesh, deformation }: ModelPart): LevelSource {
  const source: LevelSource = {
    async make(signal) {
      const { fileVertices, influences = [], targets = [] } = deformation ?? {};
      const job = { mesh, deformation: deformation && { fileVertices, influences, targets } };
      try {
        source.known = await workers.call('simplify', job, signal);
      } catch (error) {
        if (!signal.aborted) console.warn(`A mesh is drawn in full detail at any distance. ${messageOf(error)}`);
      }
    },
  };
  return source;
}
