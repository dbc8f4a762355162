"""The event loop of every node.

rclpy's executors cost several times more CPU and latency than our nodes' own work, and the one that does not
is missing from Humble. So this waits on rclpy's private wait set, and is the only module that touches it.
"""

import threading
from collections.abc import Iterable, Iterator
from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

from surefoot.errors import SurefootError


class Spinner:
    """Serves a fixed set of subscriptions, services and clients, in the order they were created."""

    def __init__(
        self, node: Node, subscriptions: Iterable[Any] = (), services: Iterable[Any] = (), clients: Iterable[Any] = ()
    ) -> None:
        self._subscriptions, self._services, self._clients = (list(subscriptions), list(services), list(clients))
        sizes = len(self._subscriptions), 0, 0, len(self._clients), len(self._services), 0
        self._wait_set = rclpy_implementation.WaitSet(*sizes, node.context.handle)

    def spin_once(self, timeout_s: float) -> None:
        wait_set = self._wait_set
        wait_set.clear_entities()
        for subscription in self._subscriptions:
            wait_set.add_subscription(subscription.handle)
        for service in self._services:
            wait_set.add_service(service.handle)
        for client in self._clients:
            wait_set.add_client(client.handle)
        wait_set.wait(max(0, round(timeout_s * 1e9)))

        for subscription in self._ready("subscription", self._subscriptions):
            # Bounded, so that a flood on one topic cannot starve the others.
            for _ in range(subscription.qos_profile.depth):
                if not (taken := subscription.handle.take_message(subscription.msg_type, subscription.raw)):
                    break
                subscription.callback(taken[0])
        for service in self._ready("service", self._services):
            request, header = service.handle.service_take_request(service.srv_type.Request)
            if header is not None:
                service.send_response(service.callback(request, service.srv_type.Response()), header)
        for client in self._ready("client", self._clients):
            header, response = client.handle.take_response(client.srv_type.Response)
            if header is not None and (future := client._pending_requests.get(header.request_id.sequence_number)):
                future.set_result(response)

    def _ready(self, kind: str, entities: list[Any]) -> list[Any]:
        ready = self._wait_set.get_ready_entities(kind) if entities else ()
        return [entity for entity in entities if entity.handle.pointer in ready]


def take_all(subscription: Any) -> Iterator[tuple[int, bytes]]:
    """A raw subscription's waiting messages, with when each was published: nanoseconds on the wall clock."""
    for _ in range(subscription.qos_profile.depth):
        if not (taken := subscription.handle.take_message(subscription.msg_type, True)):
            break
        yield taken[1]["source_timestamp"], taken[0]


def call(client: Any, request: Any, timeout_s: float) -> Any:
    """Calls a service while another thread spins."""
    if not client.wait_for_service(timeout_s):
        raise SurefootError(f"nothing serves {client.srv_name}")
    done = threading.Event()
    future = client.call_async(request)
    future.add_done_callback(lambda _: done.set())
    if not done.wait(timeout_s):
        raise SurefootError(f"{client.srv_name} did not answer")
    return future.result()
