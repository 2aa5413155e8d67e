#!/usr/bin/env bash
# Parses a made-up Java service's log into typed Parquet, with each stack trace in its event's row.
# The clocks in Berlin went forward between the second line and the third.
set -euo pipefail
log=$(dirname "$0")/service.log
parquet=${1:-service.parquet}

event='^%{TIMESTAMP_ISO8601:time} %{LOGLEVEL:level} +\[%{DATA:thread}\] %{JAVACLASS:logger} - '
event+='(?<message>[^\n]*)(?:\n(?<exception>%{JAVACLASS})%{GREEDYDATA:trace})?'

harrow extract --grok "$event" "$log" --record-start '%{TIMESTAMP_ISO8601}' \
  --types time:timestamp --timezone Europe/Berlin --with-line -o "$parquet"
echo "Wrote $parquet. Events in it that passed through the gateway:" \
  "$(harrow grep -c 'Gateway\.java' "$parquet" --column trace)"
