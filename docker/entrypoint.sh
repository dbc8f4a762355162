#!/bin/bash
# shellcheck disable=SC1091
set -e
source /opt/ros/humble/setup.bash
source /opt/workspace/install/local_setup.bash
export PATH="/opt/workspace/install/surefoot/lib/surefoot:$PATH"
exec "$@"
