echo "Hello, world" > greeting
echo input > data
echo 3 > size
freeze <<'TOML'
[[probe]]
id = "greet"
run = "cat greeting; [ ! -e ~/flaky ] || { rm ~/flaky; echo noise; }"
deps = ["data"]

[[metric]]
id = "size"
run = "cat size"
enforce = "no-regress"
version_cmd = "echo 1"
TOML
vise gate
vise gate --json
echo 4 > size
vise verify
echo "Hello,  world " > greeting
vise verify
vise verify --json
git checkout --quiet .
touch ~/flaky
vise gate
echo other > data
vise gate
rm vise.lock
vise gate --json
