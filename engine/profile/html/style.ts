import { html } from './markup.js';

export const STYLE = html`<style>
:root { color-scheme: light dark; --page: #f4f2ee; --card: #fff; --text: #21242a; --faint: #666d78; --rule: #e4e1db; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14161a; --card: #1e2127; --text: #e8e6e1; --faint: #9aa1ac; --rule: #30343c; }
}
body { max-width: 1200px; margin: 0 auto; padding: 28px 20px; background: var(--page); color: var(--text);
  font: 14px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
h1 { margin: 0; font-size: 24px; overflow-wrap: anywhere; }
p { margin: 2px 0 18px; }
p, small, dt, thead { color: var(--faint); }
small { font-size: 13px; font-weight: 400; }
dl { display: flex; flex-wrap: wrap; gap: 12px; margin: 0 0 12px; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(460px, 100%), 1fr)); gap: 12px; margin-bottom: 12px; }
.tables { columns: 460px; column-gap: 12px; }
dl div, figure, section { box-sizing: border-box; min-width: 0; margin: 0; padding: 14px 16px; background: var(--card);
  border: 1px solid var(--rule); border-radius: 8px; }
dl div { flex: 1 1 150px; }
dd { margin: 0; font-size: 24px; font-weight: 600; }
figcaption { margin-bottom: 6px; font-weight: 600; }
svg line { stroke: var(--rule); }
svg text { fill: var(--faint); font-size: 10px; }
svg g g:hover { opacity: 0.6; }
ul { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 4px 0 0; padding: 0; list-style: none; font-size: 13px; }
li { overflow-wrap: anywhere; }
li i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; }
section { margin-bottom: 12px; overflow-x: auto; break-inside: avoid; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 4px 0 4px 14px; text-align: right; white-space: nowrap; font-weight: 400; }
td { border-top: 1px solid var(--rule); }
th:first-child, td:first-child { padding-left: 0; text-align: left; white-space: normal; overflow-wrap: anywhere; }
th:first-child { color: var(--text); font-weight: 600; }
</style>`;
