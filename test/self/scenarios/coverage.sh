printf 'const N = 1;\nexports.used = () => N;\nexports.unused = () => 2;\n' > lib.js
freeze <<'TOML'
[[probe]]
id = "used"
run = "node -p 'require(\"./lib.js\").used()'"
TOML
printf 'const N = +1;\nexports.used = () => +N;\nexports.unused = () => +2;\n' > lib.js
vise coverage --since HEAD --fail-under 50
vise coverage --line lib.js:2 --json
