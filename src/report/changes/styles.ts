/** Diffs, images and metrics. */
export const DIFF_STYLES = `
.tag.exit { border-color: var(--red); color: var(--red); }
.card pre { margin: 0; padding: 10px 16px; border-top: 1px solid var(--rule); white-space: pre-wrap; }
.ids { display: flex; flex-wrap: wrap; align-items: center; gap: 5px; padding: 0 16px 12px 35px; }
.ids code { padding: 0 7px; border-radius: 5px; background: var(--page); font-size: 12px; }
.ids button { padding: 0 8px; font-size: 12px; }
h2 { display: flex; justify-content: space-between; gap: 16px; margin: 0; padding: 5px 16px; border: solid var(--rule);
  border-width: 1px 0; background: var(--faint); font: 600 12px/1.6 var(--mono); }
h2 span { color: var(--muted); font-weight: 400; }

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
figcaption { margin-bottom: 6px; color: var(--muted); font-size: 12px; }
img { min-width: 64px; max-width: 100%; max-height: 360px; object-fit: contain; vertical-align: top; border-radius: 6px;
  outline: 1px solid var(--rule); background: repeating-conic-gradient(#eee 0 25%, #fff 0 50%) 0 0 / 16px 16px; }

.metrics { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 12px; }
.metric { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 14px; margin: 0; padding: 8px 16px; }
.metric code { color: var(--muted); }
.worse { color: var(--red); } .better { color: var(--green); } .same { color: var(--muted); }
`;
