rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  duration:
    nanoseconds: 2580000000
  files:
  - duration:
      nanoseconds: 2580000000
    message_count: 1348
    path: bag-1_0.mcap
    starting_time:
      nanoseconds_since_epoch: 1800000000000000000
  message_count: 1348
  relative_file_paths:
  - bag-1_0.mcap
  starting_time:
    nanoseconds_since_epoch: 1800000000000000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 130
    topic_metadata:
      name: /command
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: geometry_msgs/msg/TwistStamped
  - message_count: 1
    topic_metadata:
      name: /policy/bundles
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 1\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: std_msgs/msg/String
  - message_count: 3
    topic_metadata:
      name: /supervisor/status
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 1\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: std_msgs/msg/String
  - message_count: 130
    topic_metadata:
      name: /imu/data
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: sensor_msgs/msg/Imu
  - message_count: 130
    topic_metadata:
      name: /imu/torso
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: sensor_msgs/msg/Imu
  - message_count: 130
    topic_metadata:
      name: /joint_states
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: sensor_msgs/msg/JointState
  - message_count: 130
    topic_metadata:
      name: /motor_command
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: std_msgs/msg/Float64MultiArray
  - message_count: 130
    topic_metadata:
      name: /policy/ticks
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: std_msgs/msg/Float64MultiArray
  - message_count: 130
    topic_metadata:
      name: /odom
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: nav_msgs/msg/Odometry
  - message_count: 154
    topic_metadata:
      name: /depth/frames
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: std_msgs/msg/Float64MultiArray
  - message_count: 154
    topic_metadata:
      name: /depth/policy_image
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: sensor_msgs/msg/Image
  - message_count: 126
    topic_metadata:
      name: /motor_targets
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:\n
        \   nsec: 854775807\n    sec: 9223372036\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan:\n    nsec: 854775807\n    sec: 9223372036\n  liveliness: 1\n
        \ liveliness_lease_duration:\n    nsec: 854775807\n    sec: 9223372036\n  reliability:
        1\n"
      serialization_format: cdr
      type: std_msgs/msg/Float64MultiArray
  version: 5
