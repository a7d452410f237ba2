import { createBakeService } from '#platform/assets/world/bake/service';
import { serve } from '../../../engine/workers/serve.js';

serve(createBakeService());
