"""Drives the page in Chromium. `SCREENSHOTS=FOLDER` keeps pictures of it."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from harness import Server

MARKUP = "<img src=x onerror=alert(1)> <b>big</b> </textarea><script>alert(2)</script> & room"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or pytest.fail("Chromium is not on the path; install it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, address):
    page, faults, origin = (
        browser.new_page(viewport={"width": 1120, "height": 800}),
        [],
        f"http://{address}/",
    )
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on(
        "request", lambda own: own.url.startswith("http://127.0.0.1:") or faults.append(own.url)
    )
    page.goto(origin)
    yield page
    page.close()
    assert not faults


def word(page, text):
    return page.locator("#words").get_by_role("button", name=text, exact=True)


def use_everything(page):
    word(page, "purchased").click()
    page.get_by_role("button", name="Check").click()
    page.get_by_role("button", name="Find the path").click()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / name, full_page=True)


def test_methods_stand_side_by_side_with_their_evidence(page):
    use_everything(page)
    keep(page, "playground.png")
    expect(page.locator("#substitutes h3")).to_have_text(["fused", "ngram", "lsa", "lexicon"])
    fused = page.locator("#substitutes article").first
    fused.get_by_label("Evidence for bought").click()
    expect(fused.locator("details[open]")).to_contain_text("From ")

    verdict = page.locator("#verdicts article").first
    expect(verdict.locator(".verdict")).to_have_text("entailment")
    expect(verdict.locator("mark")).to_contain_text(["no dogs"])
    shares = [float(share.rstrip("%")) for share in verdict.locator(".legend dd").all_inner_texts()]
    assert len(shares) == 3 and sum(shares) == pytest.approx(100, abs=1.5)
    expect(page.locator("#path .node").first).to_contain_text("poodle")
    expect(page.locator("#path .edge")).to_have_count(page.locator("#path .node").count() - 1)


def test_a_substitute_is_applied_and_undone(page):
    page.fill("#sentence", "🙂 Zoe\u0308 saw an enormous ship.")
    word(page, "enormous").click()
    page.get_by_role("button", name="huge", exact=True).first.click()
    expect(page.locator("#sentence")).to_have_value("🙂 Zoe\u0308 saw a huge ship.")
    page.get_by_role("button", name="Undo").click()
    expect(word(page, "enormous")).to_be_visible()


def test_the_keyboard_is_enough(page):
    expect(word(page, "The")).to_be_visible()
    for key in ["Tab", "Tab", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(word(page, "bought")).to_be_focused()


def test_a_narrow_screen_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    use_everything(page)
    keep(page, "narrow.png")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_markup_stays_text(page):
    for field in "#sentence", "#text", "#claim", "#from":
        page.fill(field, MARKUP)
    word(page, "big").click()
    page.get_by_role("button", name="Check").click()
    page.get_by_role("button", name="Find the path").click()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    for place in "#words", "#verdicts blockquote", "#path":
        expect(page.locator(place).first).to_contain_text(MARKUP)
    expect(page.locator("main :is(img, b, script)")).to_have_count(0)


def test_a_key_is_asked_for_and_a_lost_server_is_reported(page):
    with Server("security.keys=test-key") as server:
        page.goto(f"http://{server.address}/")
        page.get_by_label("API key").fill("test-key")
        page.keyboard.press("Enter")
        expect(word(page, "house")).to_be_visible()
    word(page, "house").click()
    expect(page.get_by_role("alert").first).to_contain_text("lexent serve")
