import { serve } from '../../../engine/workers/serve.js';
import { createLiveService } from './service.js';

serve(createLiveService());
