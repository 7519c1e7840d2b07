"""The bidirectional weight updating scheme (equations 17 and 18)."""

import torch
from torch import nn


@torch.no_grad()
def exchange_weights(generator: nn.Module, extractor: nn.Module, alpha: float, beta: float) -> None:
    """Interpolate each encoder towards the other, using the weights from before the update.

    Normalisation statistics are interpolated too; batch counters are unchanged.
    """
    pairs = zip(generator.state_dict().values(), extractor.state_dict().values(), strict=True)
    for generator_weights, extractor_weights in pairs:
        if generator_weights.is_floating_point():
            previous_weights = generator_weights.clone()
            generator_weights.lerp_(extractor_weights, 1 - alpha)
            extractor_weights.lerp_(previous_weights, 1 - beta)
