"""Segments as they arrive, turned into padded tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor

from .wire import Message

type Matrix = npt.NDArray[np.generic]
type Inputs = dict[str, Tensor]


@dataclass(frozen=True)
class Reply:
    """One action, in the context in which it was sampled. For the compact policy that is one token."""

    inputs: dict[str, Matrix]
    choice: int
    log_probability: float
    advantage: float


def read_matrix(tensor: Message) -> Matrix:
    data_type = {"int32": "<i4", "float32": "<f4"}[tensor["type"]]
    return np.frombuffer(tensor["data"], dtype=data_type).reshape(tensor["shape"])


def read_replies(segments: Sequence[Message]) -> list[Reply]:
    replies = []
    for segment in segments:
        screens = read_matrix(segment["screens"])
        for reply in segment["replies"]:
            inputs = {name: read_matrix(tensor) for name, tensor in reply["inputs"].items()}
            # A reply must not see the screenshots that came after it in its segment.
            inputs["screens"] = screens[: len(inputs["ages"])]
            replies.append(Reply(inputs, reply["choice"], reply["logProbability"], segment["advantage"]))
    return replies


def collate(replies: Sequence[Reply]) -> Inputs:
    return {name: _pad([reply.inputs[name] for reply in replies]) for name in replies[0].inputs}


def chosen(log_probabilities: Tensor, replies: Sequence[Reply]) -> Tensor:
    choices = torch.tensor([reply.choice for reply in replies])
    return log_probabilities.gather(1, choices[:, None])[:, 0]


def _pad(matrices: Sequence[Matrix]) -> Tensor:
    rows, columns = np.max([matrix.shape for matrix in matrices], axis=0)
    padded = np.zeros((len(matrices), rows, columns), dtype=matrices[0].dtype)
    for index, matrix in enumerate(matrices):
        padded[index, : matrix.shape[0], : matrix.shape[1]] = matrix
    return torch.from_numpy(padded)
