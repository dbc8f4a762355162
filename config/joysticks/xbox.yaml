# An Xbox pad through ROS's joy_node. Hold LB; the left stick moves, and the right stick turns.
deadman_button: 4
forward: {axis: 1}
lateral: {axis: 0}
yaw: {axis: 3}
dead_zone: 0.1
