"""The warm start: imitation, with much of the input hidden at random."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

import torch
from torch import Tensor

from .batch import Inputs, Reply, chosen, collate
from .network import Network, descend, make_optimiser
from .wire import Message

# Each sample hides one of these shares of the instruction's words. With most or all of them gone, the best
# guess is spread over the skills that fit and then follows its own past actions. On an unfamiliar wording
# that is what GRPO explores with.
WORD_DROPOUT = (0.0, 0.15, 0.3, 0.6, 0.85, 1.0)
LABEL_DROPOUT = 0.2
SCREEN_DROPOUT = 0.5

# The test of convergence. A round that does not beat the best mean loss by MIN_GAIN halves the learning
# rate, and the warm start has converged at the PLATEAUS-th such round.
ROUND_UPDATES = 100
MIN_GAIN = 0.02
# A loss that tends to 0 goes on falling by the same share for ever.
MIN_ABSOLUTE_GAIN = 0.002
PLATEAUS = 4

WORD_RATE_FACTOR = 5
UNTEMPERED = torch.ones(1)


@dataclass(frozen=True)
class ImitationSettings:
    learning_rate: float
    batch_size: int
    max_updates: int


def hide(inputs: Inputs, word_dropout: Sequence[float]) -> Inputs:
    words, labels, screens = inputs["words"], inputs["labels"], inputs["screens"]
    size = len(words)
    shares = torch.tensor(word_dropout)[torch.randint(len(word_dropout), (size, 1))]
    # Drawn by word, not by place, so that a hidden word is also gone from its neighbours' windows.
    kept = (torch.rand(size, int(words.max()) + 1) >= shares).gather(1, words.flatten(1).long())
    return inputs | {
        "words": words * kept.view_as(words),
        "labels": labels * (torch.rand(labels.shape) >= LABEL_DROPOUT),
        "screens": screens * (torch.rand(size, 1, 1) >= SCREEN_DROPOUT),
    }


def imitation_loss(network: Network, replies: Sequence[Reply], word_dropout: Sequence[float]) -> Tensor:
    return -chosen(network(**hide(collate(replies), word_dropout), temperature=UNTEMPERED), replies).mean()


def warm_start(
    network: Network, replies: Sequence[Reply], settings: ImitationSettings, on_round: Callable[[str], None]
) -> Message:
    optimiser = make_optimiser(network, settings.learning_rate, WORD_RATE_FACTOR * settings.learning_rate)
    batches = _batches(replies, settings.batch_size)
    best, loss, plateaus, updates = sys.float_info.max, 0.0, 0, 0
    while plateaus < PLATEAUS and updates < settings.max_updates:
        losses = []
        for _ in range(min(ROUND_UPDATES, settings.max_updates - updates)):
            batch_loss = imitation_loss(network, next(batches), WORD_DROPOUT)
            torch.autograd.backward(batch_loss)
            descend(network, optimiser)
            losses.append(batch_loss.item())
        updates += len(losses)
        loss = sum(losses) / len(losses)
        if loss > best - max(MIN_GAIN * best, MIN_ABSOLUTE_GAIN):
            plateaus += 1
            for group in optimiser.param_groups:
                group["lr"] /= 2
        best = min(best, loss)
        on_round(f"update {updates}, loss {loss:.3f}")
    return {
        "converged": plateaus == PLATEAUS,
        "updates": updates,
        "loss": loss,
        "accuracy": _accuracy(network, replies),
    }


def _batches(replies: Sequence[Reply], size: int) -> Iterator[Sequence[Reply]]:
    while True:
        yield from batched(random.sample(replies, len(replies)), size)


@torch.no_grad()
def _accuracy(network: Network, replies: Sequence[Reply]) -> float:
    """The share of demonstrated actions that are the likeliest one when nothing is hidden."""
    right = 0
    for batch in batched(replies, 64):
        likeliest = network(**collate(batch), temperature=UNTEMPERED).argmax(1).tolist()
        right += sum(index == reply.choice for index, reply in zip(likeliest, batch, strict=True))
    return right / len(replies)
