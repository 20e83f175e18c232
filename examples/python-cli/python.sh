# Python, as the probes run it. Only `vise coverage` and `vise fuzz` set VISE_COVERAGE.
python="python3 -B -s -X utf8"
[ "$VISE_COVERAGE" ] || exec $python "$@"

export COVERAGE_FILE="$VISE_TMP/data"
$python -m coverage run --source=. "$@"
code=$?
$python -m coverage lcov --quiet -o "$VISE_COVERAGE/$$.lcov"
exit $code
