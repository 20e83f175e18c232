const cents = process.argv.slice(2).map(Number);

var total = 0;
var i = 0;
while (i < cents.length) total = total + cents[i++];

console.log(`Total: ${(total / 100).toFixed(2)}`);
