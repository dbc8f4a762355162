# A DualShock 4 or DualSense through ROS's joy_node, on the kernel's driver.
# Hold L1; the left stick moves, and the right stick turns.
deadman_button: 4
forward: {axis: 1}
lateral: {axis: 0}
yaw: {axis: 3}
dead_zone: 0.08
