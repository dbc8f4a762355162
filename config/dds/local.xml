<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS for the stack's nodes: UDP on loopback, and no shared memory, through which a frozen reader blocks writers. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <receiveBufferSize>4194304</receiveBufferSize>
      <maxInitialPeersRange>32</maxInitialPeersRange>
      <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="surefoot" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports><transport_id>udp</transport_id></userTransports>
      <builtin>
        <!-- A new tool often learns of a node only from its next announcement, and `ros2 param` will not wait 3 s. -->
        <discovery_config><leaseAnnouncement><sec>1</sec></leaseAnnouncement></discovery_config>
        <initialPeersList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
