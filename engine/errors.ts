/** Why an operation failed, for programs that handle failures differently. */
export type ScarpErrorCode =
  /** A file or a value is damaged, ambiguous or of a kind that Scarp does not read. */
  | 'bad-input'
  /** The API was called wrongly, such as with a stale handle or without a prerequisite. */
  | 'bad-usage'
  /** A documented limit was passed. */
  | 'limit'
  /** Reading, writing or fetching failed for a reason other than the content. */
  | 'io'
  | 'cancelled'
  | 'worker-died'
  | 'system-failed'
  | 'no-gpu'
  | 'gpu';

/** The one error type that Scarp throws on purpose. Its message names the cause and, where there is one, the fix. */
export class ScarpError extends Error {
  override readonly name = 'ScarpError';
  readonly code: ScarpErrorCode;

  constructor(code: ScarpErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The text of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
