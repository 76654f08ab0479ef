import copy

import numpy as np
import pytest
import torch

from proofdesk_trainer import grpo
from proofdesk_trainer.batch import Reply, chosen, collate
from proofdesk_trainer.loss import LossSettings
from proofdesk_trainer.network import Network, Shape

SHAPE = Shape(
    encoding=1, features=9, words=9, labels=9, word_window=3, screen_values=4, chords=3, token_kinds=4
)
SETTINGS = grpo.GrpoSettings(1e-3, 1e-3, temperature=2, epochs=1, loss=LossSettings(0.2, 0.28, 3, 1e-4, 0))


def sample(network, tokens, advantage):
    """A reply that pressed the first chord, with the probability that the network gives it now."""
    random = np.random.default_rng(tokens)

    def ids(rows, columns):
        return random.integers(1, 9, (rows, columns), dtype=np.int32)

    def values(rows, columns):
        return random.random((rows, columns), dtype=np.float32)

    inputs = {"words": ids(2, 3), "scopes": ids(2, 2), "traits": ids(2, 1), "ages": ids(1, 2)}
    inputs |= {"features": ids(tokens, 2), "labels": ids(tokens, 1), "links": values(tokens, 2)}
    inputs |= {"masks": np.ones((tokens, 4), dtype=np.float32), "screens": values(1, 4)}
    return Reply(inputs, 1, log_probability(network, Reply(inputs, 1, 0, 0)), advantage)


def log_probability(network, reply):
    return chosen(network(**collate([reply]), temperature=torch.tensor([2.0])), [reply]).item()


def learner():
    torch.manual_seed(0)
    network = Network(SHAPE)
    return grpo.Learner(network, copy.deepcopy(network), SETTINGS)


@pytest.mark.parametrize("part_replies", [1, 3, 64])
def test_the_loss_is_a_mean_over_tokens_however_they_are_batched(part_replies, monkeypatch):
    monkeypatch.setattr(grpo, "PART_REPLIES", part_replies)
    learning = learner()
    # One episode of one token at +1 and one of three tokens at -1: every ratio is 1, so (-1 + 3) / 4.
    replies = [sample(learning.network, tokens, 1 if tokens == 3 else -1) for tokens in (3, 4, 5, 6)]
    values = learning.update(replies, [], 1)
    assert values["loss"] == pytest.approx(0.5, abs=1e-5)
    assert values["clipped"] == 0


@pytest.mark.parametrize("advantage", [1, -1])
def test_an_update_moves_an_action_the_way_of_its_advantage(advantage):
    learning = learner()
    reply = sample(learning.network, 4, advantage)
    learning.update([reply], [], 1)
    assert advantage * (log_probability(learning.network, reply) - reply.log_probability) > 0.001


def test_a_rate_share_of_nothing_changes_nothing():
    learning = learner()
    reply = sample(learning.network, 4, 1)
    learning.update([reply], [], 0)
    assert log_probability(learning.network, reply) == reply.log_probability
