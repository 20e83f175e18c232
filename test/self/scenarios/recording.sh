mkdir cases
echo one > cases/a
echo two > cases/b
echo Item > label
freeze <<'TOML'
[[probe]]
id = "show"
each = "cases/*"
run = 'cat label "$VISE_CASE"'
TOML
grep -v '"os"\|"arch"' vise.lock
echo Entry > label
vise record
commit
vise record
vise record --preview
vise record --accept sha256:0
vise record --i-reviewed-the-diff --probe show:cases/a
vise diff
vise gate --against HEAD
vise status
