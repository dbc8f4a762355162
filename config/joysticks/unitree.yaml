# The Unitree remote, in the order of its own packet. Hold L1; the left stick moves, and the right stick turns.
# Axes: left x, right x, right y, left y, with right and up positive.
# Buttons: R1, L1, Start, Select, R2, L2, F1, F2, A, B, X, Y, Up, Right, Down, Left.
deadman_button: 1
forward: {axis: 3}
lateral: {axis: 0, scale: -1}
yaw: {axis: 1, scale: -1}
dead_zone: 0.1
