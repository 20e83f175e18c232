# Gives each scenario a repository of its own, in which `vise` is this build and every commit has a known hash.
export HOME="$VISE_TMP" GIT_CONFIG_NOSYSTEM=1 XDG_STATE_HOME="$VISE_TMP/state"
export GIT_AUTHOR_DATE="2000-01-01T00:00:00Z" GIT_COMMITTER_DATE="2000-01-01T00:00:00Z"
git config --global user.name vise
git config --global user.email vise@example.invalid
git init --quiet --initial-branch main "$VISE_TMP/project"
cli="$VISE_ROOT/dist/bin/vise.cjs"
scenario="$VISE_ROOT/$VISE_CASE"
cd "$VISE_TMP/project" || exit

vise() {
  echo "\$ vise $*"
  node "$cli" "$@" 2>&1
  echo "[exit $?]"
}

commit() { git add --all && git commit --quiet --message "Change"; }

# Takes the manifest's tables on stdin.
declare_probes() {
  { printf '[vise]\nversion = 1\n'; cat; } > vise.toml
  node "$cli" init > /dev/null
  # The rules for agents are prose, and rewording them must not change every commit's hash.
  rm AGENTS.md
  commit
}

freeze() { declare_probes && vise record && commit; }

. "$scenario"
