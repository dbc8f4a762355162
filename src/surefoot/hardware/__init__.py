"""The Unitree and RealSense drivers, with no ROS in them."""
