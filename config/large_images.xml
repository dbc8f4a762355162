<?xml version="1.0" encoding="UTF-8"?>
<!-- For another camera driver's process, as FASTRTPS_DEFAULT_PROFILES_FILE.
     Fast DDS's own 512 kB of shared memory holds less than one 848x480 image, so some are lost. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>roomy</transport_id>
      <type>SHM</type>
      <segment_size>8388608</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="camera" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>roomy</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
