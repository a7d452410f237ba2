// What a GeoTIFF's own tags say about its place and its heights.
import type { GeoTIFFImage } from 'geotiff';
import type { GeoTransform } from '../georeference.js';
import type { BandMetadata } from '../metadata.js';

/** Undefined for a plain TIFF. */
export function transformOf(image: GeoTIFFImage): GeoTransform | undefined {
  const directory = image.getFileDirectory();
  const scale = directory.getValue('ModelPixelScale');
  if (scale) {
    const [column = 0, row = 0, , x = 0, y = 0] = directory.getValue('ModelTiepoint') ?? [];
    return { corner: [x - column * scale[0], y + row * scale[1]], perColumn: [scale[0], 0], perRow: [0, -scale[1]] };
  }
  const matrix = directory.getValue('ModelTransformation');
  if (!matrix) return undefined;
  return { corner: [matrix[3], matrix[7]], perColumn: [matrix[0], matrix[4]], perRow: [matrix[1], matrix[5]] };
}

export async function bandMetadataOf(image: GeoTIFFImage): Promise<BandMetadata> {
  const { SCALE, OFFSET, UNITTYPE } = ((await image.getGDALMetadata(0)) ?? {}) as Record<string, string | undefined>;
  const noData = image.getFileDirectory().getValue('GDAL_NODATA')?.replaceAll('\0', '');
  const scaling =
    SCALE || OFFSET ? { scale: Number(SCALE ?? 1), offset: Number(OFFSET ?? 0) } : verticalScalingOf(image);
  return { ...scaling, unit: UNITTYPE, noData: noData ? Number(noData) : undefined };
}

/** Beside a vertical CRS, heights are the third axis of the transform. Without one, writers put anything there. */
function verticalScalingOf(image: GeoTIFFImage): Pick<BandMetadata, 'scale' | 'offset'> {
  const { VerticalCSTypeGeoKey, VerticalDatumGeoKey } = image.getGeoKeys() ?? {};
  if (!VerticalCSTypeGeoKey && !VerticalDatumGeoKey) return {};
  const directory = image.getFileDirectory();
  const matrix = directory.getValue('ModelTransformation');
  if (matrix?.[10]) return { scale: matrix[10], offset: matrix[11] };
  const [, , sample = 0, , , height = 0] = directory.getValue('ModelTiepoint') ?? [];
  const scale = directory.getValue('ModelPixelScale')?.[2];
  return scale ? { scale, offset: height - sample * scale } : {};
}
