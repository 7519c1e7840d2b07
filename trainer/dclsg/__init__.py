"""Debiased contrastive learning with supervision guidance (DCLSG).

Cai, Gao, Peng, Lu, Zhang and Liu, IEEE Transactions on Industrial Informatics 20(11), 2024.
Equation and algorithm numbers in this package are the paper's.
"""

from trainer.dclsg.network import Network
from trainer.dclsg.settings import PAPER, STABILISERS, Settings
from trainer.dclsg.training import UNLABELLED, compute_balanced_weights, fit
from trainer.dclsg.views import Views

__all__ = [
    "PAPER",
    "STABILISERS",
    "UNLABELLED",
    "Network",
    "Settings",
    "Views",
    "compute_balanced_weights",
    "fit",
]
