"""Headless Chromium, monitored for script errors and cross-origin requests."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
TIMEOUT_MS = 60_000
# Injection payloads for HTML, templates and spreadsheets.
MARKUP = '</script><img src=x onerror="window.ran=1"><a href="/elsewhere">x</a>{{7*7}}'
FORMULA = '=HYPERLINK("x","y")'

expect.set_options(timeout=TIMEOUT_MS)


@contextmanager
def open_chromium(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=OFFLINE_FLAGS)
        yield browser
        browser.close()


@contextmanager
def open_page(browser, url, device=DESKTOP, **options):
    """Open `url`. On exit, fail if the page had a script error or a cross-origin request."""
    errors, origin = [], urlsplit(url)[:2]

    def on_request(request):
        if urlsplit(request.url)[:2] != origin and not request.url.startswith(("data:", "blob:")):
            errors.append(f"cross-origin request: {request.url}")

    def on_message(message):
        # HTTP error responses are logged as errors, and some tests expect them.
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    with browser.new_context(**device, **options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        context.on("request", on_request)
        page = context.new_page()
        page.on("console", on_message)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        yield page
        assert page.evaluate("() => window.ran") is None
    assert errors == []


def click_button(page, name, expected_status):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.get_by_role("status")).to_have_text(expected_status)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def list_drawn_plots(page, selector="[data-plot]:not(#history-plots *)"):
    """The ids of the page's plots, after all have rendered a trace."""
    figures = page.locator(selector)
    drawn = page.locator(f"{selector}:has(.scatterlayer .trace, .heatmaplayer image)")
    expect(drawn).to_have_count(figures.count())
    return figures.evaluate_all("figures => figures.map(figure => figure.dataset.plot)")


def has_no_overflow(page):
    width = page.evaluate("() => document.documentElement.scrollWidth")
    return width <= page.viewport_size["width"]
