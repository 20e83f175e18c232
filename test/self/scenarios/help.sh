vise help
for command in record gate verify coverage; do vise help $command; done
vise help loop run
