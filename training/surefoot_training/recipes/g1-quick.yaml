# From nothing to a depth policy for stairs and small gaps, in under half an hour on two cores.
extends: g1-base

task:
  body: waist
  terrain:
    mix:
      {rough: 2, rough_stand: 4, gaps: 32, stairs_down: 14, stairs_up: 26, platform_down: 4, platform_up: 10,
       large_boxes: 1, small_boxes: 5, slope: 2}
  rewards: {joint_limits: -4.0, action_rate: -0.02}

stages:
  walk: {iterations: 190}
  climb:
    iterations: 540
    noise: 0.38
    learning_rate: [2.0e-3, 1.4e-3]
    task: {terrain: {demotion: 0.7}}
  calm:
    learn: teacher
    iterations: 120
    envs: 768
    entropy: 0.001
    noise: 0.25
    learning_rate: [1.2e-3, 2.5e-4]
    task:
      rewards: {fall: -8.0, action_rate: -0.03, action_jerk: -0.008, toe_drop: -1.5, stumble: -2.0}
  pace:
    learn: teacher
    iterations: 60
    envs: 768
    entropy: 0.0005
    learning_rate: [7.0e-4, 1.5e-4]
    task:
      # Left to itself it gathers speed down the stairs, and falls at their foot.
      terrain: {mix: {stairs_down: 28}}
      rewards: {fall: -12.0, tracking_error: -2.5}
  descend:
    learn: teacher
    iterations: 190
    envs: 768
    entropy: 0.001
    noise: 0.27
    learning_rate: [1.5e-3, 2.0e-4]
    task:
      terrain: {mix: {stairs_down: 60}, difficulty: [0.2, 0.95], demotion: 0.5}
      rewards: {alive: 2.0, tracking_error: -3.5, waiting: -4.5}
  see:
    learn: imitation
    iterations: 200
    envs: 512
    steps: 12
    teacher_drives: 15
    learning_rate: [2.5e-3, 1.0e-4]

benchmark:
  - {course: "stairs_up:rise=0.2"}
  - {course: "stairs_down:rise=0.2"}
  - {course: "platform:height=0.32"}
  - {course: "gap:width=0.3,jitter=0.5"}
  - {course: "gap:width=0.3,jitter=0.5", condition: frozen_depth}
