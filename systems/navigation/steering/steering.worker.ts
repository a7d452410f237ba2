import { serve } from '../../../engine/workers/serve.js';
import { createSteeringService } from './steering-service.js';

serve(createSteeringService());
