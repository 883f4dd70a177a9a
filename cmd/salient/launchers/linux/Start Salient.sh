#!/bin/sh
# Run this, from a file manager or a terminal, to open salient in a browser. Closing its window stops salient.
folder=$(cd "$(dirname "$0")" && pwd)
PATH=$folder:$PATH
cd && exec salient serve --open
