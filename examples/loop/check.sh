# The project's one test, and the outcome.
node price.mjs 199 | grep -q 1.99 && ! grep -n 'var ' price.mjs
