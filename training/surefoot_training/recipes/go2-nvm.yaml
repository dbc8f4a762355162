# `a1-nvm` on a Go2, whose camera looks further ahead.
extends: a1-nvm
robot: go2

policy:
  driven_gains: {_joint: [40, 1]}
  camera: {range_m: [0.1, 2.0], stride: 25}
