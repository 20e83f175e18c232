# Usage: sh request.sh PATH [CURL OPTIONS]. Prints the body, then the status and content type.
path=$1
shift
exec curl --disable --silent --show-error --write-out '%{http_code} %{content_type}\n' "$@" "http://127.0.0.1:$VISE_PORT$path"
