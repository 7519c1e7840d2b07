"""Builds a small set of topic filters that match given topics and exclude others."""

from collections import defaultdict
from collections.abc import Iterable

Levels = tuple[str, ...]


def build_covering_filters(included: Iterable[str], excluded: Iterable[str]) -> list[str]:
    """Return disjoint filters that match `included` but not `excluded`.

    No filter starts with a wildcard.
    """
    topics = [tuple(topic.split("/")) for topic in sorted(included)]
    excluded_levels = [tuple(topic.split("/")) for topic in excluded]
    return ["/".join(levels) for levels in _build_filters_per_branch(topics, excluded_levels, 0)]


def _build_filters_per_branch(
    topics: list[Levels], excluded: list[Levels], depth: int
) -> list[Levels]:
    """Build filters per branch. All `topics` have the same first `depth` levels."""
    branches, excluded_branches = _group_by_level(topics, depth), _group_by_level(excluded, depth)
    return [
        topic_filter
        for level, branch in branches.items()
        for topic_filter in (
            _build_branch_filters(branch, excluded_branches[level], depth + 1) if level else branch
        )
    ]


def _build_branch_filters(topics: list[Levels], excluded: list[Levels], depth: int) -> list[Levels]:
    if len(topics) == 1:
        return topics
    while len(_group_by_level(topics, depth)) == 1:
        excluded = _group_by_level(excluded, depth)[topics[0][depth : depth + 1]]
        depth += 1
    if not excluded:
        return [(*topics[0][:depth], "#")]
    # Formats may be mixed below each asset, as in plant/+/data beside plant/+/status.
    shapes = defaultdict(list)
    for levels in topics:
        shapes[len(levels), levels[-1]].append(levels)
    if len(shapes) < len(_group_by_level(topics, depth)):
        patterns = {shape: _build_pattern(same_shape) for shape, same_shape in shapes.items()}
        if not any(
            _match_pattern(other, patterns.get((len(other), other[-1]))) for other in excluded
        ):
            return list(patterns.values())
    return _build_filters_per_branch(topics, excluded, depth)


def _group_by_level(topics: list[Levels], depth: int) -> dict[Levels, list[Levels]]:
    groups = defaultdict(list)
    for levels in topics:
        groups[levels[depth : depth + 1]].append(levels)
    return groups


def _build_pattern(same_shape: list[Levels]) -> Levels:
    return tuple(
        names[0] if len(set(names)) == 1 else "+" for names in zip(*same_shape, strict=True)
    )


def _match_pattern(levels: Levels, pattern: Levels | None) -> bool:
    return pattern is not None and all(
        pattern_level in ("+", level) for pattern_level, level in zip(pattern, levels, strict=True)
    )
