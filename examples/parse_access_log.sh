#!/usr/bin/env bash
# Parses a made-up access log into a table on screen and a Parquet file.
set -euo pipefail
log=$(dirname "$0")/access.log
parquet=${1:-access.parquet}

pattern='^(?P<client>\S+) \S+ \S+ \[(?P<time>[^]]+)\] "(?P<verb>\w+) (?P<path>\S+)[^"]*" (?P<status>\d{3}) (?P<bytes>\d+|-)'

harrow extract "$pattern" "$log" --format table
harrow extract "$pattern" "$log" -o "$parquet"
echo
echo "Wrote $parquet. Rows in it with an error status:" \
  "$(harrow grep -c '^[45]' "$parquet" --column status)"
