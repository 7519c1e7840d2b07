"""Options that supply what a file omits or leaves ambiguous."""

from dataclasses import dataclass

QUANTITIES = ("velocity", "acceleration", "temperature")


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Error messages name each field by its command-line option, such as `--date-order`."""

    # Any table
    sheet: str | None = None
    encoding: str = "utf-8-sig"
    decimal: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy", "mdy" or "ymd"
    timezone: str | None = None  # the IANA zone of timestamps without a UTC offset
    # Any recording
    time: str | None = None
    from_time: str | None = None  # a date, or a duration since the first sample
    to_time: str | None = None
    # Loops
    op: str | None = None
    pv: str | None = None
    sp: str | None = None
    position: str | None = None
    mode: str | None = None
    auto_modes: tuple[str, ...] = ()
    loop: str | None = None
    period_s: float | None = None
    fallback_period_s: float | None = None  # for a file without a time column
    # Waveforms
    rate_hz: float | None = None
    rpm: float | None = None
    channel: int | None = None
    unit: str | None = None
    # Scalar trends
    velocity: str | None = None
    acceleration: str | None = None
    temperature: str | None = None

    @property
    def trend_columns(self) -> dict[str, str]:
        """The requested column of each quantity."""
        return {quantity: name for quantity in QUANTITIES if (name := getattr(self, quantity))}


DEFAULT_READ_OPTIONS = ReadOptions()
