/** As much of a coordinate reference system as it takes to measure cells and heights in metres. */
export interface Crs {
  /** Absent if the file names only a vertical system. */
  readonly horizontal?: GeographicCrs | PlanarCrs | UnreadCrs;
  /** Metres in a unit of height. It is negative in a system of depths. */
  readonly metresPerHeightUnit?: number;
}

export interface GeographicCrs {
  readonly kind: 'geographic';
  readonly degreesPerUnit: number;
  /** Of the equator, in metres. Default: the Earth's. */
  readonly radius?: number;
}

export interface PlanarCrs {
  readonly kind: 'planar';
  readonly metresPerUnit: number;
  /** As WKT or a PROJ string. A local grid has none. */
  readonly projection?: string;
}

/** A system that the file names, but whose unit cannot be found. */
export interface UnreadCrs {
  readonly kind: 'unread';
  /** Why, as a clause for a message. */
  readonly cause: string;
}
