"""What can be made to go wrong with the stand-in robot."""

from pydantic import Field

from surefoot.settings import Settings


class Faults(Settings):
    state_lost: bool = Field(False, description="send no state")
    tick_frozen: bool = Field(False, description="repeat the last state")
    tick_offset_ms: int = Field(0, ge=0, lt=2**32, description="added to the tick, which wraps at 2^32")
    torso_imu_lost: bool = Field(False, description="send nothing from the G1's torso IMU")
    deaf: bool = Field(False, description="drop every motor command, as for a bad CRC")
    rival: bool = Field(False, description="another program writes motor commands")
    factory_stuck: bool = Field(False, description="the factory controller does not let go")
    casing_c: int = Field(35, ge=0, le=127, description="the temperature of the fifth motor")
    battery_percent: int = Field(90, ge=0, le=100, description="the battery's charge")
    gyro_bias_rad_s: float = Field(0.0, description="on every axis of every IMU")
    joint_offset_rad: float = Field(0.0, description="in the fifth motor's encoder")
    camera_hz: int = Field(60, ge=0, le=60, description="0 unplugs the camera")
    camera_delay_s: float = Field(1 / 60, ge=0, le=2, description="from capture to arrival")
    camera_frozen: bool = Field(False, description="repeat one image with fresh stamps")
    camera_holes: float = Field(0.0, ge=0, le=1, description="the share of pixels with no depth; 1 covers the lens")
    camera_pitch_deg: float = Field(0.0, ge=-45, le=45, description="the mount's error, positive downward")


FAULTY_MOTOR = 4
