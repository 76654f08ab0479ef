"""One GRPO update."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

import torch

from .batch import Reply, collate
from .imitation import imitation_loss
from .loss import LossSettings, grpo_terms
from .network import Network, descend, make_optimiser

# Bounds memory. Gradients add up over the parts, so the size does not change the update.
PART_REPLIES = 64
REPLAY_WORD_DROPOUT = (0.0, 0.15)


@dataclass(frozen=True)
class GrpoSettings:
    learning_rate: float
    word_learning_rate: float
    temperature: float
    epochs: int
    loss: LossSettings


class Learner:
    def __init__(self, network: Network, reference: Network, settings: GrpoSettings) -> None:
        self.network = network
        self.reference = reference
        self.settings = settings
        self.optimiser = make_optimiser(network, settings.learning_rate, settings.word_learning_rate)
        self._rates = [group["lr"] for group in self.optimiser.param_groups]

    def update(
        self, replies: Sequence[Reply], replay: Sequence[Reply], rate_share: float
    ) -> dict[str, float]:
        """Takes one step for each epoch, and returns each term's mean over tokens and epochs."""
        for group, rate in zip(self.optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate_share * rate
        # The ratio compares like with like only at the temperature that the actions were sampled at.
        temperature = torch.tensor([self.settings.temperature])
        parts = [(part, collate(part)) for part in batched(replies, PART_REPLIES)]
        with torch.no_grad():
            references = [self.reference(**inputs, temperature=temperature) for _, inputs in parts]

        totals: defaultdict[str, float] = defaultdict(float)
        for _ in range(self.settings.epochs):
            for (part, inputs), reference in zip(parts, references, strict=True):
                terms = grpo_terms(
                    self.network(**inputs, temperature=temperature),
                    reference,
                    torch.tensor([reply.choice for reply in part]),
                    torch.tensor([reply.log_probability for reply in part]),
                    torch.tensor([reply.advantage for reply in part]),
                    self.settings.loss,
                )
                torch.autograd.backward(terms["loss"].sum() / len(replies))
                for name, values in terms.items():
                    totals[name] += values.sum().item() / len(replies)
            if replay:
                replay_loss = imitation_loss(self.network, replay, REPLAY_WORD_DROPOUT)
                torch.autograd.backward(replay_loss)
                totals["replayLoss"] += replay_loss.item()
            totals["gradientNorm"] += descend(self.network, self.optimiser)
        return {name: total / self.settings.epochs for name, total in totals.items()}
