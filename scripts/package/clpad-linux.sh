#!/bin/sh
# Runs the command line on the app's own copy of Node. A link to this file works too.
self=$0
[ -L "$self" ] && self=$(readlink -f "$self")
case $self in */*) app=${self%/*}/.. ;; *) app=.. ;; esac
ELECTRON_RUN_AS_NODE=1 exec "$app/clpad-app" "$app/resources/app/dist/cli/clpad.cjs" "$@"
