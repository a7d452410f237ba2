/** What can be learnt of a file without reading it all. */
export interface Peek {
  readonly length: number;
  /** Its first bytes: enough for any header. */
  readonly start: Uint8Array;
}
