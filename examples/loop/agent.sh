# Stands in for a model, with the prompt on stdin. It simplifies too much, until it is shown the gate's diff.
if grep -qF -- '- Total: 12.50'; then amount='(total / 100).toFixed(2)'; else amount='total / 100'; fi

cat > price.mjs <<END
const total = process.argv.slice(2).reduce((sum, cents) => sum + Number(cents), 0);

console.log(\`Total: \${$amount}\`);
END
