"""The commander, the supervisor and the control loop. No ROS here."""
