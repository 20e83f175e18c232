echo Farewell > spec
: > said
freeze <<'TOML'
[[probe]]
id = "bye"
run = "cat said"
expect.stdout = "spec"
TOML
vise verify
echo Farewell > said
vise gate --json
echo Bye > spec
vise gate
