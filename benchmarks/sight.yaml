# What a policy gains by seeing: a short copy of g1-hike, on gaps and boxes alone. Train it with and without an ablation.
extends: g1-wild

task:
  terrain:
    mix:
      {gaps: 50, small_boxes: 50, rough: 0, rough_stand: 0, stairs_down: 0, stairs_up: 0, platform_down: 0,
       platform_up: 0, large_boxes: 0, slope: 0, stones: 0}
    difficulty: [0.45, 0.9]
  commands: {any_speed: 0, pause: 0, wander: 0}
  randomisation: {friction: [0.7, 1.2], push_m_s: 0.2}

stages:
  copy: {keep_encoder: false, iterations: 50, teacher_drives: 12, batch: 768, batches: 20}
  appraise: null
  apprentice: null
  step: null
  tread: null
  follow: null
  reappraise: null
  refine: null

benchmark:
  - {course: "gap:width=0.5,jitter=0.5"}
  - {course: small_boxes}
trials: 40
