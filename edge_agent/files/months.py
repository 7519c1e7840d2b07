"""The names of months in the main European languages."""

from functools import cache

_LANGUAGES = ("de", "sv", "nb", "da", "fi", "nl", "fr", "es", "it", "pt", "pl")
_ENGLISH = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def translate_month(name: str) -> str | None:
    """Return the English abbreviation of a month name: "Oct" for "Okt" or "ottobre"."""
    if name.title() in _ENGLISH:
        return name.title()
    return _load_month_names().get(name.casefold())


@cache
def _load_month_names() -> dict[str, str]:
    from babel.dates import get_month_names

    months = {"mrz": "Mar"}  # the German abbreviation on Windows
    for language in ("en", *_LANGUAGES):
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                months.setdefault(name.casefold().rstrip("."), _ENGLISH[number - 1])
    # Historians truncate names to three letters. The French "jui" could be June or July.
    return {
        name[:3]: month for name, month in reversed(months.items()) if name[:3] != "jui"
    } | months
