# The stack for a robot's own computer, arm64 or amd64. Build it from the repository's root.
FROM ros:humble-ros-base

# A branch, a tag or a commit of Unitree's SDK.
ARG SDK_REF=master
ENV CYCLONEDDS_HOME=/opt/cyclonedds PATH=/opt/venv/bin:$PATH RMW_IMPLEMENTATION=rmw_fastrtps_cpp

RUN apt-get update \
    && apt-get install -y --no-install-recommends build-essential cmake git libusb-1.0-0 python3-dev python3-venv \
    && rm -rf /var/lib/apt/lists/*

# The version that the robots run. Ubuntu 22.04 packages an older one.
RUN git clone --depth 1 --branch 0.10.2 https://github.com/eclipse-cyclonedds/cyclonedds /tmp/cyclonedds \
    && cmake -S /tmp/cyclonedds -B /tmp/build -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$CYCLONEDDS_HOME" \
    && cmake --build /tmp/build --parallel 4 --target install \
    && rm -rf /tmp/cyclonedds /tmp/build

COPY requirements/runtime.txt requirements/hardware.txt /opt/requirements/
COPY docker/install-python.sh /opt/
RUN python3 -m venv --system-site-packages /opt/venv && /opt/install-python.sh /opt/requirements

# Editable, since a plain install leaves out the SDK's CRC library.
RUN git clone https://github.com/unitreerobotics/unitree_sdk2_python /opt/unitree_sdk2_python \
    && git -C /opt/unitree_sdk2_python checkout "$SDK_REF" \
    && pip uninstall -y unitree-sdk2py-dimos \
    && pip install --no-cache-dir --no-deps -e /opt/unitree_sdk2_python

WORKDIR /opt/workspace
COPY . src/surefoot
COPY docker/entrypoint.sh /opt/
# With the environment's Python, so that the nodes start in it.
RUN python -m colcon build --packages-select surefoot && rm -rf build log

STOPSIGNAL SIGINT
ENTRYPOINT ["/opt/entrypoint.sh"]
CMD ["surefoot", "--help"]
