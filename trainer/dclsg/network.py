"""The strided and TCN encoders, and the classification head.

Signals are processed as images of height 1, because ONNX Runtime has fast kernels only for 2D.
"""

import numpy as np
import torch
from torch import Tensor, nn

from edge_agent.core.signals import Floats
from trainer.dclsg.settings import Settings

PREDICT_BATCH_SIZE = 256


class TemporalBlock(nn.Module):
    """Two causal, dilated convolutions and a skip connection (Bai, Kolter and Koltun, 2018)."""

    def __init__(self, input_channels: int, width: int, kernel: int, dilation: int) -> None:
        super().__init__()
        self.body = nn.Sequential()
        for channels in (input_channels, width):
            self.body.append(nn.ZeroPad2d(((kernel - 1) * dilation, 0, 0, 0)))
            self.body.append(nn.Conv2d(channels, width, (1, kernel), dilation=(1, dilation)))
            self.body.append(nn.ReLU())
        self.skip = nn.Sequential(
            *([nn.Conv2d(input_channels, width, 1)] if input_channels != width else [])
        )

    def forward(self, signal: Tensor) -> Tensor:
        return torch.relu(self.body(signal) + self.skip(signal))


class Network(nn.Module):
    """Maps inputs [n, channels, length] to one logit per class."""

    def __init__(self, shape: tuple[int, int], class_count: int, settings: Settings) -> None:
        super().__init__()
        self.shape, self.classes, self.settings = shape, class_count, settings
        self.encoder, feature_count = _build_encoder(*shape, settings)
        self.head = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(feature_count, settings.hidden),
            nn.ReLU(),
            nn.Linear(settings.hidden, class_count),
        )

    def extract_features(self, inputs: Tensor) -> Tensor:
        return self.encoder(inputs.unsqueeze(2).contiguous(memory_format=torch.channels_last))

    def forward(self, inputs: Tensor) -> Tensor:
        return self.head(self.extract_features(inputs))

    @torch.no_grad()
    def predict(self, inputs: Floats) -> Floats:
        """Return class probabilities for `inputs` after channel augmentation."""
        self.eval()
        batches = torch.from_numpy(np.array(inputs, dtype=np.float32)).split(PREDICT_BATCH_SIZE)
        return torch.cat([self(batch).softmax(1) for batch in batches]).numpy()


def _build_encoder(channels: int, length: int, settings: Settings) -> tuple[nn.Sequential, int]:
    layers = nn.Sequential()
    for depth, width in enumerate(settings.widths):
        if settings.encoder == "tcn":
            layers.append(TemporalBlock(channels, width, settings.kernel, 2**depth))
        else:
            stride = settings.strides[depth]
            kernel = max(settings.kernel, stride)  # a shorter kernel would skip samples
            padding = (kernel - 1) // 2
            layers.append(
                nn.Conv2d(channels, width, (1, kernel), (1, stride), (0, padding), bias=False)
            )
            layers.extend([nn.BatchNorm2d(width), nn.ReLU()])
            length = (length + 2 * padding - kernel) // stride + 1
        channels = width
    if settings.pooling == "position":
        layers.extend([nn.Flatten(), nn.Dropout(settings.dropout)])
        layers.append(nn.Linear(channels * length, settings.hidden, bias=False))
        layers.extend([nn.BatchNorm1d(settings.hidden), nn.ReLU()])
        return layers, settings.hidden
    pool = nn.AdaptiveAvgPool2d(1) if settings.pooling == "mean" else nn.AdaptiveMaxPool2d(1)
    return layers.extend([pool, nn.Flatten()]), channels
