import { type SimplifyJob, simplify } from '../../assets/formats/models/simplify.js';
import { serve } from '../../engine/workers/serve.js';

const service = { simplify: (job: SimplifyJob) => simplify(job) };
export type LevelService = typeof service;

serve(service);
