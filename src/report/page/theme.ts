/** Colors, the banner, and the cards and the filter that every page has. */
export const THEME = `
:root {
  color-scheme: light dark;
  --page: #f6f6f4; --card: #fff; --faint: #f7f7f6; --rule: #dededa; --ink: #1d1f23; --muted: #62666e;
  --red: #bd2433; --red-wash: #fff0f0; --red-mark: #ffc6c8;
  --green: #17753c; --green-wash: #ebfaef; --green-mark: #aeeabf;
  --amber: #8f5f00; --blue: #2459c9;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111317; --card: #191c21; --faint: #1f2329; --rule: #30353d; --ink: #e6e8eb; --muted: #9aa1ac;
    --red: #ff858b; --red-wash: #2e1c20; --red-mark: #742a32;
    --green: #62d48b; --green-wash: #16291f; --green-mark: #1d5a35;
    --amber: #eebd55; --blue: #86aeff;
  }
}
* { box-sizing: border-box; }
html { scroll-padding-top: 64px; }
body { max-width: 1320px; margin: 0 auto; padding: 24px; background: var(--page); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
code, pre, kbd { font: 12.5px/1.6 var(--mono); }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -1px; }
.red { --tone: var(--red); } .green { --tone: var(--green); }
.indeterminate { --tone: var(--amber); } .neutral { --tone: var(--blue); }

header, .card { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
header { padding: 16px 22px 18px; border-left: 5px solid var(--tone); }
h1 { margin: 4px 0 8px; color: var(--tone); font-size: 23px; line-height: 1.25; letter-spacing: -.01em; }
h1 span { display: block; margin-top: 2px; color: var(--muted); font-size: 13px; font-weight: 400; letter-spacing: 0; }
.origin { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 16px; margin: 0;
  color: var(--muted); font: 12px/1.6 var(--mono); }
.next { margin: 0; }
.next b { margin-right: 6px; padding: 3px 9px; border-radius: 6px; background: var(--ink); color: var(--card);
  font: 600 12px var(--mono); }
.next code { padding: 2px 5px; border-radius: 4px; background: var(--page); }

.toolbar { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; align-items: center; gap: 4px 14px;
  padding: 14px 0; background: var(--page); color: var(--muted); }
input, button { padding: 6px 12px; border: 1px solid var(--rule); border-radius: 8px; background: var(--card);
  color: var(--ink); font: inherit; }
input { width: min(300px, 100%); }
button { cursor: pointer; }
.keys { margin-left: auto; font-size: 12px; }
kbd { margin: 0 5px 0 12px; padding: 1px 6px; border: 1px solid var(--rule); border-radius: 4px; background: var(--card);
  font-size: 11px; }
kbd:nth-child(3) { margin-left: 0; }

.card { margin-bottom: 12px; overflow: hidden; }
summary { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; padding: 10px 16px; border-radius: 9px;
  cursor: pointer; list-style: none; }
summary:hover { background: var(--faint); }
summary::before { content: ""; width: 7px; height: 7px; margin-right: 6px; border: solid var(--muted);
  border-width: 0 2px 2px 0; rotate: -45deg; }
[open] > summary::before { rotate: 45deg; }
summary b { margin-right: auto; }
.tag { padding: 0 9px; border: 1px solid var(--rule); border-radius: 10px; color: var(--muted); font-size: 12px; }
.ids { display: flex; flex-wrap: wrap; align-items: center; gap: 5px; }
.ids code { padding: 0 7px; border-radius: 5px; background: var(--page); font-size: 12px; }
.ids .more { padding: 0 8px; font-size: 12px; }
.notice { color: var(--muted); }
@media (max-width: 720px) { body { padding: 10px; } .keys { display: none; } }
`;
