"""The GRPO loss, token by token."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class LossSettings:
    clip_low: float
    clip_high: float
    dual_clip: float
    kl_weight: float
    entropy_bonus: float


def policy_loss(ratio: Tensor, advantage: Tensor, settings: LossSettings) -> Tensor:
    clipped = ratio.clamp(1 - settings.clip_low, 1 + settings.clip_high)
    loss = torch.maximum(-advantage * ratio, -advantage * clipped)
    # The dual clip: without it, a bad action that has grown likelier has an unbounded loss.
    return torch.where(advantage < 0, torch.minimum(loss, -advantage * settings.dual_clip), loss)


def grpo_terms(
    log_probabilities: Tensor,
    reference: Tensor,
    choices: Tensor,
    sampled: Tensor,
    advantage: Tensor,
    settings: LossSettings,
) -> dict[str, Tensor]:
    """One value of each term for each token. The loss of a batch is the mean of `loss` over its tokens.

    `log_probabilities` and `reference` hold every choice, so the entropy and the KL divergence are exact.
    """
    ratio = (log_probabilities.gather(1, choices[:, None])[:, 0] - sampled).exp()
    probabilities = log_probabilities.exp()
    entropy = -(probabilities * log_probabilities).sum(1)
    kl = (probabilities * (log_probabilities - reference)).sum(1)
    loss = (
        policy_loss(ratio, advantage, settings) + settings.kl_weight * kl - settings.entropy_bonus * entropy
    )
    clipped = (ratio < 1 - settings.clip_low) | (ratio > 1 + settings.clip_high)
    return {"loss": loss, "entropy": entropy, "kl": kl, "clipped": clipped.float()}
