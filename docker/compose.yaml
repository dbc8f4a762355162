services:
  # INTERFACE=eth0 docker compose -f docker/compose.yaml up onboard
  onboard:
    build: {context: .., dockerfile: docker/onboard.Dockerfile}
    command: >
      surefoot launch onboard.launch.py robot:=${ROBOT:-g1} interface:=${INTERFACE:-} dry_run:=${DRY_RUN:-false}
      record:=${RECORD:-false}
    network_mode: host
    ipc: host
    init: true
    cap_add: [SYS_NICE]
    # Killing the container kills the watchdog too. Leave time for the robot to stop and sit, or to be hung up.
    stop_grace_period: 1h
    # All of /dev, so that a camera that is plugged in again shows up.
    volumes:
      - /dev:/dev
      - ${HOME}/.config/surefoot:/root/.config/surefoot
      - ${HOME}/surefoot_bags:/root/surefoot_bags
    device_cgroup_rules: ["c 81:* rmw", "c 189:* rmw"]

  # docker compose -f docker/compose.yaml run training train g1-quick
  training:
    build: {context: .., dockerfile: docker/training.Dockerfile}
    profiles: [training]
    volumes:
      - ../runs:/work/runs

  # docker compose -f docker/compose.yaml run training-gpu train g1-hike --sim warp
  training-gpu:
    extends: training
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
