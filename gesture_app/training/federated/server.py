"""The server: it gathers the sites, and averages their weights by sample count each round."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import grpc
import numpy as np
from flwr.common import FitIns, GetPropertiesIns, ndarrays_to_parameters, parameters_to_ndarrays
from flwr.proto.transport_pb2_grpc import add_FlowerServiceServicer_to_server
from flwr.server import Server, SimpleClientManager
from flwr.server.server import fit_clients
from flwr.server.strategy import FedAvg
from flwr.server.superlink.fleet.grpc_bidi.flower_service_servicer import FlowerServiceServicer

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.progress import Progress
from gesture_app.models.card import Card, check_destination, write_model
from gesture_app.training.federated.keys import GRPC_OPTIONS, Key
from gesture_app.training.federated.learners import federable, learner_for, load_weights, weights_of
from gesture_app.training.job import Job

_MOST_SITES = 64
_READING_S, _ROUND_S, _REJOIN_S = 3600.0, 900.0, 60.0


class Plan(NamedTuple):
    recipe: str
    sites: int
    rounds: int
    address: str
    key: Key | None


def serve(plan: Plan, out: Path, progress: Progress, tell: Callable[[str], None]) -> Card:
    recipe = federable(plan.recipe)
    check_destination(out)
    manager = SimpleClientManager()
    # Flower's own launcher never checks a client's certificate, so its service is hosted here.
    listener = grpc.server(ThreadPoolExecutor(_MOST_SITES), options=GRPC_OPTIONS)
    add_FlowerServiceServicer_to_server(FlowerServiceServicer(manager), listener)
    port = _listen(listener, plan)
    listener.start()
    try:
        tell(f"Listening on {plan.address.rpartition(':')[0]}:{port} for {plan.sites} sites")
        learner = learner_for(Job(recipe, recipe.tasks[0], []))
        reports = _gather(manager, plan, progress)
        labels = sorted({label for report in reports for label in report["labels"]} - {NONE})
        samples, shape = sum(report["samples"] for report in reports), reports[0]["shape"]
        if len(labels) < 2:
            raise UserError("Together the sites have fewer than two labels. Record more.")
        network = learner.build(labels, shape)
        weights = weights_of(network)
        task = {"recipe": recipe.name, "labels": labels, "samples": samples, "rounds": plan.rounds}
        done = 0
        while done < plan.rounds and manager.wait_for(1, timeout=_REJOIN_S):
            progress("Rounds", done, plan.rounds)
            averaged, sites = _round(manager, weights, {**task, "round": done})
            tell(
                f"Round {done + 1}: {sites} site{'s' * (sites > 1)}"
                if sites
                else "No site finished the round"
            )
            weights, done = averaged, done + 1
        load_weights(network, weights)
        card, files = learner.package(network.eval(), labels, shape)
        sites_used = {
            "name": f"{len(reports)} federated sites",
            "samples": samples,
            "licence": "not stated",
        }
        card = replace(card, data=[sites_used, *card.data])
        card.settings["federated_rounds"] = done
        write_model(out, card, files)
        Server(client_manager=manager).disconnect_all_clients(timeout=10)
    finally:
        listener.stop(grace=1).wait()
    if done < plan.rounds:
        raise UserError(f"Every site left after round {done}. The model so far is saved in {out}.")
    return card


def _listen(listener: Any, plan: Plan) -> int:
    key = plan.key
    try:
        if key is None:
            return int(listener.add_insecure_port(plan.address))
        pairs = [(key.private, key.certificate)]
        tls = grpc.ssl_server_credentials(pairs, key.authority, require_client_auth=True)
        return int(listener.add_secure_port(plan.address, tls))
    except RuntimeError as error:
        raise UserError(
            f"Could not listen on {plan.address}. Choose another port, and check the key file."
        ) from error


def _gather(manager: Any, plan: Plan, progress: Progress) -> list[dict[str, Any]]:
    """What each site holds. One that leaves before it has said is waited for again."""
    reports: dict[str, dict[str, Any]] = {}
    question = GetPropertiesIns({"json": json.dumps({"recipe": plan.recipe})})

    def ask(site: Any) -> None:
        try:
            said = json.loads(site.get_properties(question, _READING_S, 0).properties["json"])
            labels, shape = list(map(str, said["labels"])), list(map(int, said["shape"]))
            reports[site.cid] = {"labels": labels, "samples": int(said["samples"]), "shape": shape}
        except Exception:  # it left, or is no site of ours
            manager.unregister(site)

    pool, asked = ThreadPoolExecutor(_MOST_SITES), set()  # not awaited if the user gives up
    while len(present := reports.keys() & set(manager.all())) < plan.sites:
        progress("Waiting for sites", len(present), plan.sites)
        for name, site in list(manager.all().items()):
            if name not in asked:
                asked.add(name)
                pool.submit(ask, site)
        time.sleep(0.1)
    pool.shutdown()
    return [reports[name] for name in present]


def _round(
    manager: Any, weights: list[np.ndarray], task: dict[str, Any]
) -> tuple[list[np.ndarray], int]:
    """The average of the sites that finished with sound weights, and how many those were."""
    orders = FitIns(ndarrays_to_parameters(weights), {"json": json.dumps(task)})
    results, _ = fit_clients(
        [(site, orders) for site in list(manager.all().values())],
        _MOST_SITES,
        _ROUND_S,
        task["round"],
    )

    def is_sound(result: Any) -> bool:
        try:
            theirs = parameters_to_ndarrays(result.parameters)
            pairs = zip(theirs, weights, strict=True)
            return result.num_examples > 0 and all(
                a.shape == b.shape and np.isfinite(a).all() for a, b in pairs
            )
        except (ValueError, TypeError, EOFError):
            return False

    sound = [(site, result) for site, result in results if is_sound(result)]
    averaged, _ = FedAvg().aggregate_fit(task["round"], sound, [])
    return parameters_to_ndarrays(averaged) if averaged else weights, len(sound)
