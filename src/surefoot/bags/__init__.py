"""Recording runs as rosbag2 bags, and replaying and explaining them. None of it needs ROS."""
