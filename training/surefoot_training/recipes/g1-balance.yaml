# The supervisor's blind fallback. It learns to walk only so that it can be told to stop in mid-stride.
robot: g1

policy:
  driven: hip|knee|ankle
  held_gains:
    waist: [250, 6]
    shoulder|elbow: [50, 2]
    wrist: [20, 0.8]
  gait_clock: {period_s: 0.8, stops: at_once}
  symmetry: augment
  commands: {forward: [0, 1], lateral: [0, 0], yaw: [-1, 1]}
  observations:
    - {term: angular_velocity, scale: 0.7, history: 4}
    - {term: projected_gravity, select: [0, 1], scale: 4, history: 4}
    - {term: joint_position, scale: 2.5, history: 4}
    - {term: joint_velocity, scale: 0.25, history: 3}
    - {term: last_action, scale: 0.7, history: 2}
    - {term: command, scale: 2}
    - {term: gait_sin, scale: 1.5}
    - {term: gait_cos, scale: 1.5}
  layers: [192, 128, 64]
  critic_layers: [128, 64]

task:
  terrain:
    mix: {rough_stand: 76, slope: 8, stairs_down: 8, stairs_up: 8}
    difficulty: [0, 0.6]
    levels: 5
    walls: 0
  commands: {pause: 0.6, ramp: false}
  randomisation: {push_m_s: 0.4, push_every_s: 3, reset_joint_rad: 0.2}
  rewards:
    alive: 1.5
    fall: -5.0
    velocity: 2.0
    mean_velocity: 0.7
    turn_rate: 0.7
    waiting: -1.0
    swing: 1.0
    stance: 0.4
    low_swing: -12.0
    slide: -0.4
    stumble: -1.0
    hard_landing: -0.5
    foot_tilt: -0.3
    feet_close: -0.5
    collision: -1.0
    fidget: -0.5
    standing_pose: -0.1
    tilt: -4.0
    sway: -0.04
    crouch: -2.0
    hip_deviation: -1.0
    joint_limits: -2.0
    joint_velocity: -3.0e-4
    joint_acceleration: -1.5e-7
    torque: -1.0e-5
    action_rate: -0.02

stages:
  walk:
    learn: policy
    iterations: 180
    envs: 512
    entropy: 0.004
  recover:
    learn: policy
    iterations: 300
    envs: 512
    entropy: 0.002
    learning_rate: [2.0e-3, 6.0e-4]
    task:
      randomisation: {push_m_s: 1.0}
      rewards: {fall: -10.0}
  finish:
    learn: policy
    iterations: 60
    envs: 512
    entropy: 0.001
    learning_rate: [6.0e-4, 1.0e-4]
    task: {body: full}

benchmark:
  - {course: flat}
  - {course: flat, condition: field}
