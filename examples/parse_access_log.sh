#!/usr/bin/env bash
# Parses a made-up access log into a table on screen and a typed Parquet file.
set -euo pipefail
log=$(dirname "$0")/access.log
parquet=${1:-access.parquet}

parse=(harrow extract --grok '^%{COMBINEDAPACHELOG}' "$log")
types='timestamp:timestamp[%d/%b/%Y:%H:%M:%S %z],response:int16,bytes:int'

"${parse[@]}" --types "$types" --groups timestamp,clientip,verb,request,response,bytes --format table
"${parse[@]}" --types "$types" --with-line -o "$parquet"
echo
echo "Wrote $parquet. Requests in it for the catalog:" \
  "$(harrow grep -c '^/catalog' "$parquet" --column request)"
