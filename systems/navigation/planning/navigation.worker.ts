import { serve } from '../../../engine/workers/serve.js';
import { createRouteService } from './route-service.js';

serve(createRouteService());
