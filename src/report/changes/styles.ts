/** Diffs, images and metrics. */
export const DIFF_STYLES = `
.tag.exit { border-color: var(--red); color: var(--red); }
.card pre { margin: 0; padding: 10px 16px; border-top: 1px solid var(--rule); white-space: pre-wrap; }
.card .ids { padding: 0 16px 12px 35px; }
.ids [aria-pressed] { padding: 0; border-color: transparent; border-radius: 6px; background: var(--page); text-align: left; }
.ids [aria-pressed=true] { border-color: var(--blue); color: var(--blue); }
.card .notice { margin: 0; padding: 10px 16px; border-top: 1px solid var(--rule); }
.notice code { color: var(--ink); user-select: all; }
.open, .diff + .more { margin: 8px 16px; }
h2 { display: flex; justify-content: space-between; gap: 16px; margin: 0; padding: 5px 16px; border: solid var(--rule);
  border-width: 1px 0; background: var(--faint); font: 600 12px/1.6 var(--mono); }
h2 span { color: var(--muted); font-weight: 400; }

summary b, .ids code, h2, .notice code { white-space: pre-wrap; }
.card .input { border-top: 0; }
.sides { display: grid; grid-template-columns: 1fr 1fr; color: var(--muted); font-size: 12px; }
.sides b { padding: 3px 0 3px 74px; font-weight: 500; }

.diff { width: 100%; table-layout: fixed; border-collapse: collapse; font: 12.5px/1.65 var(--mono); }
.diff col:nth-child(odd) { width: 56px; }
.diff td { padding: 0 10px 0 18px; vertical-align: top; white-space: pre-wrap; tab-size: 4; }
.diff .line { padding: 0 4px; color: var(--muted); text-align: right; user-select: none; }
.diff .line:nth-child(3) { border-left: 1px solid var(--rule); }
.diff .gap { padding: 2px 16px; background: var(--faint); color: var(--muted); font: 12px/1.6 system-ui, sans-serif;
  text-align: center; }
.removed { --sign: "−"; --tone: var(--red); --mark: var(--red-mark); background: var(--red-wash); }
.added { --sign: "+"; --tone: var(--green); --mark: var(--green-mark); background: var(--green-wash); }
.absent { background: var(--faint); }
.text::before { content: var(--sign, ""); float: left; margin-left: -14px; color: var(--tone); }
del, ins { border-radius: 3px; background: var(--mark); text-decoration: none; }

.images { display: grid; grid-template-columns: 1fr 1fr; border-bottom: 1px solid var(--rule); }
figure { min-width: 0; margin: 0; padding: 8px 16px 14px; text-align: center; }
figure + figure { border-left: 1px solid var(--rule); }
figure.changed { grid-column: 1 / -1; border-top: 1px solid var(--rule); border-left: 0; }
canvas { min-width: 64px; max-width: 100%; max-height: 360px; object-fit: contain; image-rendering: pixelated; }
figcaption { margin-bottom: 6px; color: var(--muted); font-size: 12px; }
figure button { max-width: 100%; padding: 0; border: 0; cursor: zoom-in; }
figure button:focus-visible { outline-offset: 2px; }
figure img { min-width: 64px; max-width: 100%; max-height: 360px; object-fit: contain; border-radius: 6px; }
dialog { padding: 12px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card); color: var(--ink); }
dialog::backdrop { background: #0009; }
dialog p { position: sticky; left: 0; display: flex; align-items: center; gap: 12px; margin: 0 0 10px; }
img { vertical-align: top;
  outline: 1px solid var(--rule); background: repeating-conic-gradient(#eee 0 25%, #fff 0 50%) 0 0 / 16px 16px; }

.metrics { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 12px; }
.metric { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 14px; margin: 0; padding: 8px 16px; }
.metric code { color: var(--muted); }
.worse { color: var(--red); } .better { color: var(--green); } .same { color: var(--muted); }

@media (max-width: 720px) {
  .diff { display: block; }
  .diff tr { display: grid; grid-template-columns: 40px minmax(0, 1fr); }
  .diff .gap { grid-column: 1 / -1; }
  .diff colgroup, .diff .absent, .unchanged td:nth-child(-n + 2) { display: none; }
  .diff .line:nth-child(3), figure + figure { border-left: 0; }
  .images { grid-template-columns: 1fr; }
  .sides { display: flex; }
  .sides b { padding-left: 16px; color: var(--red); }
  .sides b::before { content: "− "; }
  .sides b + b { color: var(--green); }
  .sides b + b::before { content: "+ "; }
  .card .ids { flex-wrap: nowrap; padding-left: 16px; overflow-x: auto; }
  .ids > * { flex: none; max-width: 90%; }
  .ids [aria-pressed] { padding: 3px 0; }
}
`;
