"""A site: it trains on its own recordings whenever the server asks, and sends back weights."""

import json
import queue
from pathlib import Path
from typing import Any

import grpc
from flwr import common
from flwr.common import serde
from flwr.proto.transport_pb2 import ClientMessage
from flwr.proto.transport_pb2_grpc import FlowerServiceStub

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.progress import Progress
from gesture_app.methods.fitting import Part
from gesture_app.training.datasets import read_dataset
from gesture_app.training.federated.keys import GRPC_OPTIONS, SERVER_NAME, Key
from gesture_app.training.federated.learners import (
    Learner,
    federable,
    learner_for,
    load_weights,
    weights_of,
)
from gesture_app.training.job import Job

_OK = common.Status(common.Code.OK, "")


class Site:
    def __init__(self, data: Path, weights_dir: str, progress: Progress) -> None:
        self._data, self._weights_dir, self._progress = data, weights_dir, progress
        self._learner: Learner | None = None
        self._labels: list[str] = []
        self._shape: list[int] = []
        self.rounds = 0

    def join(self, address: str, key: Key | None, patience_s: float) -> None:
        """Returns when the server has its model."""
        read_dataset(self._data)  # a wrong path must not be found out only once all have joined
        if key:
            tls = grpc.ssl_channel_credentials(key.authority, key.private, key.certificate)
            named = [*GRPC_OPTIONS, ("grpc.ssl_target_name_override", SERVER_NAME)]
            channel = grpc.secure_channel(address, tls, named)
        else:
            channel = grpc.insecure_channel(address, GRPC_OPTIONS)
        replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            grpc.channel_ready_future(channel).result(patience_s)
            for message in FlowerServiceStub(channel).Join(iter(replies.get, None)):
                replies.put(self._answer(message))
                if message.HasField("reconnect_ins"):
                    return
        except grpc.FutureTimeoutError as error:
            raise UserError(
                f"No server accepted us at {address}. Check that it is running, and that both key "
                "files come from the same `federate keys`."
            ) from error
        except grpc.RpcError as error:
            raise UserError(
                "The connection to the server was lost. Join again to go on."
            ) from error
        finally:
            replies.put(None)
            channel.close()

    def _answer(self, message: Any) -> Any:
        if message.HasField("get_properties_ins"):
            asked = serde.get_properties_ins_from_proto(message.get_properties_ins)
            self._read(json.loads(str(asked.config["json"]))["recipe"])
            held = {
                "labels": sorted(set(self._labels)),
                "samples": len(self._labels),
                "shape": self._shape,
            }
            answer = common.GetPropertiesRes(_OK, {"json": json.dumps(held)})
            return ClientMessage(get_properties_res=serde.get_properties_res_to_proto(answer))
        if message.HasField("fit_ins"):
            return ClientMessage(
                fit_res=serde.fit_res_to_proto(self._fit(serde.fit_ins_from_proto(message.fit_ins)))
            )
        return ClientMessage(disconnect_res=ClientMessage.DisconnectRes())

    def _read(self, name: str) -> Learner:
        if self._learner is None:
            recipe = federable(name)
            samples = [s for s in read_dataset(self._data, recipe.tasks[0]) if s.for_training]
            job = Job(recipe, recipe.tasks[0], samples, self._weights_dir, self._progress)
            self._learner = learner_for(job)
            self._labels, self._shape = self._learner.read()
            if not self._labels:
                raise UserError(f"{self._data} holds no usable clips for {name}. Choose another.")
        return self._learner

    def _fit(self, orders: Any) -> Any:
        task = json.loads(orders.config["json"])
        learner, labels = self._read(task["recipe"]), task["labels"]
        if unknown := sorted(set(self._labels) - {*labels, NONE}):
            raise UserError(
                f"Training began without {', '.join(unknown)}. Join the next run from its start."
            )
        self._progress("Rounds", task["round"], task["rounds"])
        network = learner.build(labels, self._shape)
        load_weights(network, common.parameters_to_ndarrays(orders.parameters))
        learner.fit(network, labels, task["samples"], Part(task["round"], task["rounds"]))
        self.rounds += 1
        return common.FitRes(
            _OK, common.ndarrays_to_parameters(weights_of(network)), len(self._labels), {}
        )
