import load from '#decoders/basis';
import { serve } from '../../../engine/workers/serve.js';
import { transferred } from '../../../engine/workers/transfer.js';

/** The transcoder's numbers for formats, by WebGPU's names. */
const FORMATS = { 'etc2-rgba8unorm': 1, 'bc7-rgba-unorm': 7, 'astc-4x4-unorm': 10, rgba8unorm: 13 } as const;

export interface TranscodeJob {
  readonly bytes: Uint8Array;
  readonly format: keyof typeof FORMATS;
  /** How many mip levels are wanted, finest first. */
  readonly levels: number;
}

let loading: ReturnType<typeof load> | undefined;

async function transcode({ bytes, format, levels }: TranscodeJob): Promise<Uint8Array<ArrayBuffer>[]> {
  loading ??= load();
  const basis = await loading;
  basis.initializeBasis();
  const file = new basis.KTX2File(bytes);
  try {
    if (!(file.isValid() && file.startTranscoding())) throw new Error('its tables cannot be read');
    return Array.from({ length: levels }, (_, level) => {
      const data = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, FORMATS[format]));
      if (file.transcodeImage(data, level, 0, 0, FORMATS[format], 0, -1, -1)) return data;
      throw new Error(`mip level ${level} cannot be read`);
    });
  } catch (error) {
    // One that has trapped is in no state to go on.
    loading = undefined;
    throw error;
  } finally {
    if (loading) file.delete();
  }
}

const service = { transcode: async (job: TranscodeJob) => transferred(await transcode(job)) };
export type Ktx2Service = typeof service;

serve(service);
