vise gate
vise gaet
vise gate --probes x
declare_probes <<'TOML'
[[probe]]
id = "stray"
run = "touch stray"
TOML
vise record
rm stray
vise doctor
echo 'timeuot = 3' >> vise.toml
vise gate --json
vise status
