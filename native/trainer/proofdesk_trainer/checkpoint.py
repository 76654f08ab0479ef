"""Weights and optimiser state as safetensors."""

import torch
from safetensors.torch import load, save
from torch import Tensor

from .network import Network

ROWS = ".rows"


def save_weights(network: Network) -> bytes:
    return save(network.state_dict())


def load_weights(network: Network, file: bytes) -> None:
    network.load_state_dict(load(file))


def save_optimiser(network: Network, optimiser: torch.optim.Optimizer) -> bytes:
    """Most words are never met and their rows stay zero, so a matrix is stored as its other rows."""
    tensors: dict[str, Tensor] = {}
    for name, parameter in network.named_parameters():
        for field, value in optimiser.state.get(parameter, {}).items():
            key = f"{name}/{field}"
            tensors[key] = value
            if value.dim() == 2:
                rows = value.any(1).nonzero()[:, 0]
                tensors |= {key: value[rows], key + ROWS: rows}
    return save(tensors)


def load_optimiser(network: Network, optimiser: torch.optim.Optimizer, file: bytes) -> None:
    tensors, parameters = load(file), dict(network.named_parameters())
    for key, value in tensors.items():
        if key.endswith(ROWS):
            continue
        name, field = key.split("/")
        parameter, rows = parameters[name], tensors.get(key + ROWS)
        whole = value.clone() if rows is None else torch.zeros_like(parameter).index_copy(0, rows, value)
        optimiser.state[parameter][field] = whole
