"""The browser page. It knows nothing of ROS."""
