"""Does the work that it pulls from the engine. `app/train/protocol.ts` describes every message."""

import random
import re
from collections.abc import Callable
from typing import IO, Any

import torch

from .batch import collate, read_replies
from .checkpoint import load_optimiser, load_weights, save_optimiser, save_weights
from .export import Exporter
from .grpo import GrpoSettings, Learner
from .imitation import ImitationSettings, warm_start
from .loss import LossSettings
from .network import Network, Shape
from .wire import Message, read_message, write_message

PROTOCOL = 1


class Worker:
    """One network, from an `open` message until the next."""

    def __init__(self, work: Message) -> None:
        random.seed(work["seed"])
        torch.manual_seed(random.getrandbits(63))
        self._network = Network(Shape(**_snake_case(work["shape"])))
        if "weights" in work:
            load_weights(self._network, work["weights"])
        self._exporter = Exporter(self._network)
        self._learner: Learner | None = None

    def do(self, work: Message, report: Callable[[str], None]) -> Message:
        match work["type"]:
            case "imitate":
                settings = ImitationSettings(**_snake_case(work["settings"]))
                return warm_start(self._network, read_replies(work["segments"]), settings, report)
            case "begin-grpo":
                self._learner = self._begin_grpo(work)
                return {}
            case "update" if self._learner:
                replies, replay = read_replies(work["segments"]), read_replies(work["replay"])
                values = self._learner.update(replies, replay, work["rateShare"])
                return {"values": values, "policy": self._exporter.export()}
            case "score":
                with torch.no_grad():
                    inputs = collate(read_replies(work["segments"]))
                    scores = self._network(**inputs, temperature=torch.tensor([work["temperature"]]))
                return {"logProbabilities": scores.tolist()}
            case "checkpoint":
                return {"files": self._files()}
        raise ValueError(f"The trainer cannot do {work['type']!r} now.")

    def _begin_grpo(self, work: Message) -> Learner:
        reference = Network(self._network.shape)
        load_weights(reference, work["reference"])
        settings = GrpoSettings(
            **_snake_case(work["settings"]), loss=LossSettings(**_snake_case(work["loss"]))
        )
        learner = Learner(self._network, reference, settings)
        if "optimiser" in work:
            load_optimiser(self._network, learner.optimiser, work["optimiser"])
        return learner

    def _files(self) -> dict[str, bytes]:
        files = {"policy.onnx": self._exporter.export(), "weights.safetensors": save_weights(self._network)}
        if self._learner:
            files["optimiser.safetensors"] = save_optimiser(self._network, self._learner.optimiser)
        return files


def serve(incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    """Returns when the engine closes the stream."""

    def report(detail: str) -> None:
        write_message(outgoing, {"type": "progress", "detail": detail})

    worker: Worker | None = None
    while True:
        write_message(outgoing, {"type": "pull", "protocol": PROTOCOL})
        work = read_message(incoming)
        if work is None:
            return
        if work["type"] == "open":
            worker, result = Worker(work), {}
        elif worker:
            result = worker.do(work, report)
        else:
            raise ValueError(f"The first work must be 'open', not {work['type']!r}.")
        write_message(outgoing, {"type": "result", "result": result})


def _snake_case(fields: Message) -> dict[str, Any]:
    return {re.sub("[A-Z]", r"_\g<0>", name).lower(): value for name, value in fields.items()}
