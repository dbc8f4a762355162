"""The base's velocity from a bundle's estimator network."""

from surefoot.geometry import Array
from surefoot.policy.network import Network
from surefoot.policy.observation import History, SensorTerms
from surefoot.policy.spec import PolicySpec
from surefoot.robots.state import RobotState


class LearnedVelocity:
    def __init__(self, spec: PolicySpec, network: Network) -> None:
        assert spec.estimator is not None
        self._network, self._sensors = network, SensorTerms(spec)
        self._history = History(spec, spec.estimator.observations)

    def observe(self, state: RobotState) -> None:
        self._history.push(self._sensors(state))

    def measure(self) -> tuple[Array, Array]:
        """The velocity in the base's frame, and its variance."""
        velocity, variance = self._network({"observation": self._history.observation()})
        return velocity[0], variance[0]
