// Any tool may write anything under `extras`, so what is not in Scarp's form is left out, and never fails a load.
import type { GLTF } from '@gltf-transform/core';
import * as v from 'valibot';
import { quoted } from '../../refusals.js';
import type { ModelSource } from '../model-source.js';
import { amount, faultOf, finite, positive, some, whole } from './schemas.js';

const PROBE = v.object({
  size: v.strictTuple([positive, positive, positive]),
  ...some({ blend: amount, priority: finite }).entries,
});
/** Other keys mark another tool's, whose `index` counts that tool's lightmaps and not the file's textures. */
const LIGHTMAP = v.strictObject({
  index: whole,
  ...some({ texCoord: whole, intensity: amount, name: v.unknown(), extras: v.unknown(), extensions: v.unknown() })
    .entries,
});

interface Lightmap {
  /** Its index among the file's images. */
  readonly image: number;
  readonly sampler: GLTF.ISampler;
  readonly uvSet: number;
  readonly intensity: number;
}

export function probeIn(extras: unknown, node: string, source: ModelSource): v.InferOutput<typeof PROBE> | undefined {
  return extraOf(extras, 'reflectionProbe', PROBE, `node ${quoted(node)}`, source);
}

export function lightmapIn(
  extras: unknown,
  material: string,
  json: GLTF.IGLTF,
  source: ModelSource,
): Lightmap | undefined {
  const owner = `material ${quoted(material)}`;
  const lightmap = extraOf(extras, 'lightmap', LIGHTMAP, owner, source);
  if (!lightmap) return undefined;
  const { index, texCoord = 1, intensity = 1 } = lightmap;
  const { source: image, sampler = -1 } = json.textures?.[index] ?? {};
  if (image !== undefined) return { image, sampler: json.samplers?.[sampler] ?? {}, uvSet: texCoord, intensity };
  source.warn(`the lightmap of ${owner} was left out: it is texture ${index}, which the file lacks.`);
  return undefined;
}

function extraOf<Schema extends v.GenericSchema>(
  extras: unknown,
  key: string,
  schema: Schema,
  owner: string,
  source: ModelSource,
): v.InferOutput<Schema> | undefined {
  const value = (extras as Record<string, unknown> | null | undefined)?.[key];
  if (value === undefined) return undefined;
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  source.warn(`the ${key} of ${owner} is not in Scarp's form, and was left out: ${faultOf(result.issues[0])}.`);
  return undefined;
}
