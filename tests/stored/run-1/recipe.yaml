robot: g1
policy:
  driven: hip|knee|ankle
  held_gains: {".": [50, 2]}
  gait_clock: {period_s: 0.8, stops: after_step}
  symmetry: augment
  commands: {forward: [0, 1], lateral: [0, 0], yaw: [-1, 1]}
  observations: [{term: joint_position, history: 3}, {term: command}, {term: gait_sin}]
  layers: [32]
  critic_layers: [4]
  teacher_layers: [4]
task:
  terrain: {mix: {rough: 1}, levels: 1, variants: 1}
  rewards: {alive: 1, velocity: 1}
stages:
  walk: {learn: policy, iterations: 1, envs: 4}
