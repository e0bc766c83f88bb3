#!/bin/sh
# Runs the command line on the app's own copy of Node. A link to this file works too.
contents=$(dirname "$(readlink -f "$0")")/../..
ELECTRON_RUN_AS_NODE=1 exec "$contents/MacOS/CLPad" "$contents/Resources/app/dist/cli/clpad.cjs" "$@"
