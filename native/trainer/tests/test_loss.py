import pytest
import torch

from proofdesk_trainer.loss import LossSettings, grpo_terms, policy_loss

PAPER = LossSettings(clip_low=0.2, clip_high=0.28, dual_clip=3, kl_weight=1e-4, entropy_bonus=0)


@pytest.mark.parametrize(
    ("ratio", "advantage", "loss", "slope"),
    [
        (1.0, 2.0, -2.0, -2.0),
        (1.25, 1.0, -1.25, -1.0),  # Within the wider upper clip.
        (1.5, 1.0, -1.28, 0.0),
        (0.5, 1.0, -0.5, -1.0),  # A good action that has grown rarer is not clipped.
        (0.5, -1.0, 0.8, 0.0),
        (2.0, -1.0, 2.0, 1.0),
        (5.0, -2.0, 6.0, 0.0),  # The dual clip.
    ],
)
def test_each_side_of_each_clip(ratio, advantage, loss, slope):
    ratios = torch.tensor([ratio], requires_grad=True)
    value = policy_loss(ratios, torch.tensor([advantage]), PAPER)
    value.backward()
    assert value.item() == pytest.approx(loss)
    assert ratios.grad.item() == pytest.approx(slope)


def test_a_batch_worked_by_hand():
    """Three tokens of two choices each, against a reference of one half for both.

    token  policy     took  sampled at  ratio  advantage  policy loss  entropy   KL
    1      0.6, 0.4   0     0.4         1.5    +1         -1.28        0.673012  0.020136
    2      0.5, 0.5   1     0.5         1      -1         +1           0.693147  0
    3      0.8, 0.2   0     0.2         4      -0.5       +1.5         0.500402  0.192745

    The loss is (1.22 + 0.1 * 0.212881 - 0.02 * 1.866561) / 3 = 0.401319.
    """
    terms = grpo_terms(
        torch.tensor([[0.6, 0.4], [0.5, 0.5], [0.8, 0.2]]).log(),
        torch.full((3, 2), 0.5).log(),
        torch.tensor([0, 1, 0]),
        torch.tensor([0.4, 0.5, 0.2]).log(),
        torch.tensor([1.0, -1.0, -0.5]),
        LossSettings(clip_low=0.2, clip_high=0.28, dual_clip=3, kl_weight=0.1, entropy_bonus=0.02),
    )
    assert terms["entropy"].tolist() == pytest.approx([0.673012, 0.693147, 0.500402], abs=1e-6)
    assert terms["kl"].tolist() == pytest.approx([0.020136, 0, 0.192745], abs=1e-6)
    assert terms["clipped"].tolist() == [1, 0, 1]
    assert terms["loss"].mean().item() == pytest.approx(0.401319, abs=1e-6)
