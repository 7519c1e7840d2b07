"""The hyperparameters of a DCLSG run."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from edge_agent.settings.base import Section

UnitInterval = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Size = Annotated[int, Field(ge=1, le=4096)]
Epochs = Annotated[int, Field(ge=0, le=10_000)]


class Settings(Section):
    """The network, the schedule, and a switch for each part of the method."""

    encoder: Literal["strided", "tcn"] = "strided"
    widths: tuple[Size, ...] = (32, 48, 64, 64)  # channels of each convolution or TCN block
    strides: tuple[Size, ...] = (4, 2, 2, 2)  # of the strided encoder
    kernel: Size = 5
    # "mean" and "max" discard the position of a pattern; "position" retains it, as spectra require.
    pooling: Literal["mean", "max", "position"] = "mean"
    hidden: Size = 128
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0

    pretrain_epochs: Epochs = 10  # 0 trains purely supervised
    epochs: Epochs = 20  # of fine-tuning
    batch_size: Annotated[int, Field(ge=2, le=65_536)] = 64
    learning_rate: Positive = 3e-3
    weight_decay: UnitInterval = 0.01
    label_smoothing: UnitInterval = 0.0
    freeze_encoder: bool = False  # while fine-tuning

    weak_augmentation: bool = True
    strong_augmentation: bool = True
    channel_augmentation: bool = True
    supervisory_signal: bool = True
    bidirectional: bool = True  # off: weights flow only from the generator to the extractor
    pseudo_labels: bool = True
    gaussian_distance: bool = True
    symmetric_distance: bool = False  # the logarithm of the norm ratio in place of equation 11

    # Not in the paper: see `STABILISERS`.
    standardised_features: bool = False  # per batch, before the clustering and the loss
    seeded_clusters: bool = False  # cluster directions, from the class means of each epoch
    pretrain_decay: bool = False  # cosine decay of the learning rate
    contrastive_rate: Positive = 1.0  # the extractor's learning rate, relative to `learning_rate`
    angular_temperature: Positive = 1.0  # divides the cosine in equation 16

    loss: Literal["l1", "l2"] = "l2"
    temperature: Positive = 0.2  # of equation 15; the paper gives no value
    eta: UnitInterval = 0.8
    sigma: Positive = 1.0
    alpha: UnitInterval = 0.2
    beta: UnitInterval = 0.4
    gamma: UnitInterval = 0.2

    @model_validator(mode="after")
    def _validate_stride_count(self) -> Self:
        if self.encoder == "strided" and len(self.strides) != len(self.widths):
            raise ValueError("give one entry in strides for each entry in widths")
        return self

    @property
    def architecture(self) -> tuple[object, ...]:
        return self.encoder, self.widths, self.strides, self.kernel, self.pooling, self.hidden

    def copy_with(self, **changes: object) -> "Settings":
        """Return a validated copy with `changes` applied."""
        return Settings.model_validate(self.model_dump() | changes)


# Without these, pseudo-labels and the Gaussian distance reinforce each other: k-means groups the
# features by norm, the loss separates those groups' norms, and the features collapse onto one axis.
STABILISERS: dict[str, object] = {
    "standardised_features": True,
    "seeded_clusters": True,
    "pretrain_decay": True,
    "contrastive_rate": 0.2,
    "angular_temperature": 0.2,
}

# The paper specifies the network and eta to gamma, but no epochs, batch size or optimiser.
PAPER = Settings(
    encoder="tcn",
    widths=(128, 128),
    kernel=4,
    freeze_encoder=True,
    pretrain_epochs=8,
    batch_size=16,
)
