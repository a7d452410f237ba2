import { serve } from '../../../engine/workers/serve.js';
import { tilesetService } from './service.js';

serve(tilesetService);
