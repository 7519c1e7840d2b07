"""Rules for a note's phase: whether work is completed, planned or not mentioned."""

from trainer.tll.clauses import Clause, Mention
from trainer.tll.glossary_files import KeywordType
from trainer.tll.taxonomy import Phase

# Completion keywords that do not specify the work.
GENERIC_DONE_PHRASES = ("done", "completed", "performed", "carried out", "already", "afterwards")
WORK_ORDER = "work order"
MAX_MODIFIER_DISTANCE = 3  # tokens


def infer_phase(clauses: list[Clause]) -> tuple[Phase, str]:
    """Return the phase and its reason, from the last clause that mentions work.

    An inspection ("will monitor", "check done") does not count as work.
    """
    phase, reason = Phase.FOUND, "no work named"
    for clause in clauses:
        done = clause.find_mention(KeywordType.DONE)
        work = clause.find_mention(KeywordType.WORK)
        plan = clause.find_mention(KeywordType.PLAN)
        new = clause.find_mention(KeywordType.NEW)
        fault = clause.find_mention(KeywordType.FAULT)
        is_inspection = clause.find_mention(KeywordType.INSPECTION) and not (work or new)
        if is_inspection and (not done or done.phrase in GENERIC_DONE_PHRASES):
            continue
        if not (done or work or plan or fault or phase is Phase.PLANNED):
            done = new  # "new bearing on the drive side"
        if done and not any(_is_completion_negated(done, mention) for mention in clause.mentions):
            phase, reason = Phase.REPAIRED, f"{done.phrase}: done"
        elif pending := plan or done or (work if phase is Phase.FOUND else None):
            phase, reason = Phase.PLANNED, f"{pending.phrase}: still to do"
    return phase, reason


def _is_completion_negated(done: Mention, modifier: Mention) -> bool:
    """Return whether `modifier` negates or postpones `done`.

    True for "not replaced", "to be replaced" and "replaced tomorrow"; false for "work order done".
    """
    distance = done.start - modifier.start
    if modifier.keyword_type is KeywordType.PLAN and modifier.phrase != WORK_ORDER:
        return distance <= MAX_MODIFIER_DISTANCE
    return modifier.keyword_type is KeywordType.NEGATION and 0 < distance <= MAX_MODIFIER_DISTANCE
