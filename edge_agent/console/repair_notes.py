"""Recognises the notes that report finished work, by their words."""

import re

_PART = (
    r"(?:bearing|brg|packing|positioner|actuator|valve|seal|coupling|belt|sensor|transmitter"
    r"|accelerometer|cable|oil|gain|tuning)s?"
)
# Past forms in English, Swedish and German. An imperative, as in "replace bearing", is a request.
_WORK_DONE = re.compile(
    r"\b(?:replaced|repaired|fixed(?! (?:speed|set|value|at|output|bearing|brg))|renewed|swapped"
    r"|exchanged|overhauled|rebuilt|refurbished|serviced|re-?packed|(?:re-?|de)?tuned"
    r"|(?:re-?)?(?:aligned|balanced|calibrated|greased|lubricated|tightened|torqued|tensioned)"
    r"|re(?:wired|wound|mounted|seated|sealed|connected|terminated|fitted|ranged)"
    r"|cleaned|flushed|freed|lapped|unblocked|adjusted|changed out|(?:blew|rodded) out"
    r"|had to (?:replace|repair|change|repack|retune|realign)"
    r"|(?:fitted|installed|put in) (?:a )?new|new (?:\w+ ){1,2}(?:fitted|installed)"
    rf"|(?:changed|reduced|lowered|increased|halved) (?:the )?(?:\w+ )?{_PART}"
    rf"|{_PART} (?:was |were )?(?:changed|reduced|lowered|halved)"
    r"|(?:repair|replacement|overhaul|change|alignment|retuning|job)s? (?:is |was )?"
    r"(?:done|completed?|finished|carried out)"
    r"|(?:ut)?bytta?|(?:reparer|åtgärd|juster|renover|kalibrer|balanser|ompack)a[dt]e?"
    r"|smorda?|rengjorda?|(?:aus)?(?:getauscht|gewechselt)|ersetzt|erneuert|repariert|überholt"
    r"|gereinigt|instandgesetzt)\b"
)
# Earlier in the same clause, these make the work negated, planned or doubtful.
_NOT_DONE_BEFORE = re.compile(
    r"n['’]t\b|\b(?:not|never|nothing|none|neither|no(?= (?:\w+ ){0,2}$)|cannot|yet|be|being|get"
    r"|gets|getting|have (?:it|them|the \w+)|will|shall|should|must|may|might|would|needs?|needed"
    r"|requires?|required|wants?|please|recommend\w*|suggest\w*|plans?|planning|schedule|pending"
    r"|awaiting|if|unless|until|once|when|whether|maybe|despite"
    r"|(?:last|well|poorly|badly|wrongly|incorrectly|tightly|aggressively|over|under)(?=[ -]$)"
    r"|inte|ej|ska|skall|bör|måste|behöver|nicht|kein\w*|muss|müssen|soll\w*|wird)\b"
)
# Anywhere in the clause, these make it a question, a plan or long past.
_NOT_RECENT = re.compile(
    r"\?|\b(?:tomorrow|next (?:week|month|stop|shutdown|outage)|last (?:year|month)"
    r"|(?:years?|months?) ago|werden)\b"
)
_CLAUSE = re.compile(r"(?:[^.,;!?\n]|\.(?=\d))+\??")
_CONJUNCTION = re.compile(r"\b(?:but|so|because|which| - )\b")


def is_repair_note(text: str) -> bool:
    return any(
        (match := _WORK_DONE.search(clause))
        and not _NOT_DONE_BEFORE.search(clause[: match.start()])
        and not _NOT_RECENT.search(clause)
        for clause in _CLAUSE.findall(_CONJUNCTION.sub(",", text.casefold()))
    )
