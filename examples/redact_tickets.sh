#!/usr/bin/env bash
# Takes personal data out of one column of a table, and reports which rule hit where.
set -euo pipefail
here=$(dirname "$0")
clean=${1:-tickets.clean.csv}

harrow redact --rules "$here/secrets.jsonl" "$here/tickets.csv" --column message -o "$clean" --report -
echo
cat "$clean"
