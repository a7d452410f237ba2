export { formatHtml } from './html/page.js';
export type { Profiler, Span } from './profiler.js';
export { type ProfileOptions, type Recording, record } from './record.js';
export { type Baseline, findBrokenBudgets, findRegressions, parseBaseline } from './regressions.js';
export { analyse, type ProfileReport } from './report.js';
export { formatTable } from './table.js';
export { formatTrace } from './trace.js';
