"""The Sparkplug topic namespace. This module does not import protobuf."""

import re
from functools import lru_cache

SPARKPLUG_ROOT = "spBv1.0"
# The prefix under which a Sparkplug Aware broker retains the latest birth of each node and device.
STORED_BIRTHS = "$sparkplug/certificates/"
_CONTROL_METRIC = re.compile(r"/bdSeq$|/(Node|Device) Control/")


@lru_cache(maxsize=4096)
def parse_topic_filter(topic_filter: str) -> tuple[str, str]:
    """Return the group and the node that `topic_filter` selects. Either may be `+`."""
    levels = [level.replace("#", "+") for level in topic_filter.split("/")]
    if levels[0] != SPARKPLUG_ROOT or (len(levels) < 4 and not topic_filter.endswith("#")):
        raise ValueError("write a Sparkplug topic as spBv1.0/GROUP/# or spBv1.0/GROUP/+/NODE/#")
    _, group, _, node = [*levels, "+", "+"][:4]
    return group, node


def strip_message_type(topic: str) -> str:
    """Remove the message type level from `topic`, so that it identifies the node or device."""
    levels = topic.split("/")
    return "/".join(levels[:2] + levels[3:])


def is_control_metric(tag: str) -> bool:
    """Whether `tag` is a metric of the Sparkplug protocol itself rather than plant data."""
    return bool(_CONTROL_METRIC.search(tag))
