"""The compact policy. `app/policy/compact/encode.ts` makes its inputs and says what they mean."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

WIDTH = 64
WORD_WIDTH = 24
LAYERS = 2
HEADS = 4
# Finite, so that a masked choice has probability 0 and still adds 0, not NaN, to the entropy.
MASKED = -1e4


@dataclass(frozen=True)
class Shape:
    """The sizes that the engine's encoding dictates."""

    encoding: int
    features: int
    words: int
    labels: int
    word_window: int
    screen_values: int
    chords: int
    token_kinds: int


class Block(nn.Module):
    """Attention is written out, because the fused kinds export to ONNX with fixed lengths."""

    def __init__(self) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(WIDTH)
        self.query_key_value = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, tokens: Tensor, padding: Tensor) -> Tensor:
        batch, size = tokens.shape[0], WIDTH // HEADS
        projected = self.query_key_value(self.attention_norm(tokens))
        query, key, value = projected.reshape(batch, -1, 3, HEADS, size).permute(2, 0, 3, 1, 4).unbind(0)
        weights = ((query * size**-0.5) @ key.transpose(2, 3) + padding).softmax(-1)
        tokens = tokens + self.merge((weights @ value).transpose(1, 2).reshape(batch, -1, WIDTH))
        result: Tensor = tokens + self.feed_forward(tokens)
        return result


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.feature_table = nn.Embedding(shape.features, WIDTH, padding_idx=0)
        self.word_table = nn.Embedding(shape.words, WORD_WIDTH, padding_idx=0)
        self.label_table = nn.Embedding(shape.labels, WORD_WIDTH, padding_idx=0)
        with torch.no_grad():
            self.feature_table.weight.mul_(0.3)
            # From zero, a word that training never met acts exactly like one that was dropped.
            self.word_table.weight.zero_()
            self.label_table.weight.zero_()
        # One projection for each offset in the window, one for the clause and one for the sentence.
        self.context = nn.Linear((shape.word_window + 2) * WORD_WIDTH, WIDTH, bias=False)
        self.label = nn.Linear(WORD_WIDTH, WIDTH, bias=False)
        self.screen = nn.Linear(shape.screen_values, WIDTH, bias=False)
        self.blocks = nn.ModuleList(Block() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.kind = nn.Linear(WIDTH, 2 + shape.token_kinds)
        self.chord = nn.Linear(WIDTH, shape.chords)
        self.pointer = nn.Linear(WIDTH, shape.token_kinds * WIDTH)

    def forward(
        self,
        words: Tensor,
        scopes: Tensor,
        traits: Tensor,
        features: Tensor,
        labels: Tensor,
        links: Tensor,
        masks: Tensor,
        screens: Tensor,
        ages: Tensor,
        temperature: Tensor,
    ) -> Tensor:
        """Log-probabilities of stop, of each chord, and then of each kind of action on each token."""
        instruction = self._read(words, scopes) + self.feature_table(traits).sum(2)
        tokens = self.feature_table(features).sum(2) + self.label(self.label_table(labels).sum(2))
        seen = self.screen(screens) + self.feature_table(ages).sum(2)
        tokens = torch.cat([tokens + links @ instruction, seen], 1)
        padding = (torch.cat([features[:, :, 0], ages[:, :, 0]], 1) == 0).float() * MASKED
        for block in self.blocks:
            tokens = block(tokens, padding[:, None, None, :])
        return self._choose(self.norm(tokens[:, : masks.shape[1]]), masks, temperature)

    def _read(self, words: Tensor, scopes: Tensor) -> Tensor:
        """Each token of the instruction in its context. Nothing here depends on absolute position."""
        window = self.word_table(words)
        own = window[:, :, self.shape.word_window // 2]
        parts = [window.flatten(2)]
        for scope in scopes.unbind(2):
            together = (scope[:, :, None] == scope[:, None, :]).float()
            parts.append(together @ own / together.sum(2, keepdim=True).sqrt())
        result: Tensor = self.context(torch.cat(parts, 2))
        return result

    def _choose(self, tokens: Tensor, masks: Tensor, temperature: Tensor) -> Tensor:
        """A kind, then its target, each at the temperature, so that a kind gains nothing by many targets."""
        summary = tokens[:, 0]
        queries = self.pointer(summary).reshape(-1, self.shape.token_kinds, WIDTH) * WIDTH**-0.5
        pointed = tokens @ queries.transpose(1, 2)
        targets = (pointed / temperature + (1 - masks) * MASKED).log_softmax(1)
        possible = torch.cat([torch.ones_like(summary[:, :2]), masks.amax(1)], 1)
        kinds = (self.kind(summary) / temperature + (1 - possible) * MASKED).log_softmax(1)
        chords = (self.chord(summary) / temperature).log_softmax(1)
        return torch.cat([kinds[:, :1], kinds[:, 1:2] + chords, (kinds[:, None, 2:] + targets).flatten(1)], 1)


def make_optimiser(network: Network, rate: float, word_rate: float) -> torch.optim.Adam:
    """A word is in few batches and starts from nothing, so words have a learning rate of their own."""
    words = network.word_table.weight
    rest = [parameter for parameter in network.parameters() if parameter is not words]
    return torch.optim.Adam([{"params": rest, "lr": rate}, {"params": [words], "lr": word_rate}], fused=True)


def descend(network: Network, optimiser: torch.optim.Optimizer) -> float:
    """Applies the gradient that has been gathered, and returns its norm before clipping."""
    norm = nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True)
    optimiser.step()
    optimiser.zero_grad()
    return norm.item()
