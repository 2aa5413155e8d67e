#!/usr/bin/env bash
# Names the browser or robot behind each request of an access log. The first rule that matches wins,
# so Edge, which also calls itself Chrome, comes before it.
set -euo pipefail
here=$(dirname "$0")

harrow extract --grok '^%{COMBINEDAPACHELOG}' --groups clientip,agent "$here/access.log" --format arrow |
  harrow classify --rules "$here/agents.jsonl" --column agent --name family --types version:int --format table
