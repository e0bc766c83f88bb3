#!/bin/sh
exec /opt/CLPad/bin/clpad "$@"
