import socket
import threading

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import storyplanner
from storyplanner.explorer.actions import Actions
from storyplanner.explorer.server import MAX_REQUEST_BYTES, create_app

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
HERO = "<b>Ada</b> [II] robbed a bank.<img src=x onerror=\"document.title='run'\">"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(films):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(
            uvicorn.Config(create_app(Actions({"films": films}, storyplanner.Planner)), log_level="error")
        )
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome"), args=QUIET
        )


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda request: request.url.startswith((address, "blob:", "data:")) or faults.append(request.url)
    )
    page.goto(address)
    settled(page)
    yield page
    page.close()
    assert faults == []


def settled(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    return page.locator(".step").all_inner_texts()


def plan(page, seed="Ada robbed a bank."):
    page.fill("#seed", seed)
    page.press("#seed", "Enter")
    return settled(page)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return settled(page)


def test_explain_replace_finish_and_undo(page):
    first = plan(page)
    assert len(first) == 9
    page.locator(".step").nth(3).click()
    expect(page.locator(".support")).to_contain_text("Supported most by")
    expect(page.locator(".scores")).to_contain_text("sequence")
    offered = page.locator(".alternatives button").count()
    click(page, "More alternatives")
    assert page.locator(".alternatives button").count() == offered + 3
    page.get_by_label("Your own sentence").fill("Ada buys a parrot.")
    assert click(page, "Replace") == [*first[:3], "Ada buys a parrot."]
    finished = click(page, "Finish from here")
    assert finished[:4] == [*first[:3], "Ada buys a parrot."] and len(finished) == 9
    click(page, "Undo")
    assert click(page, "Undo") == first


def test_a_pinned_step_survives_planning_again(page):
    plan(page)
    page.locator(".step").nth(2).click()
    page.get_by_label("Your own sentence").fill("Ada buys a parrot.")
    click(page, "Replace")
    click(page, "Pin")
    page.locator(".step").first.click()
    again = click(page, "Finish from here")
    assert "Ada buys a parrot." in again and len(again) == 9


def test_save_reopen_and_export_keep_text_as_text(page, browser, tmp_path):
    steps = plan(page, HERO)
    assert steps[0] == HERO and page.locator("main b, main img").count() == 0
    page.select_option("#format", "html")
    for button, file in (("Save", "graph.json"), ("Export", "plots.html")):
        with page.expect_download() as download:
            click(page, button)
        download.value.save_as(tmp_path / file)
    plan(page, "Ben sang.")
    page.set_input_files("#file", tmp_path / "graph.json")
    expect(page.locator(".step")).to_have_text(steps)
    exported = browser.new_page()
    exported.goto((tmp_path / "plots.html").as_uri())
    assert exported.inner_text("h1") == HERO and exported.locator("b, img").count() == 0
    assert exported.locator("ol").first.locator("li").all_inner_texts() == steps[1:]


def test_by_keyboard_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 700})
    steps = plan(page)
    page.focus("#node-0")
    for key in ("ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator(".node:focus")).to_have_text(steps[2])
    page.keyboard.press("ArrowRight")
    assert settled(page)[2] != steps[2]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_mistake_is_shown(page):
    plan(page, "El lobo come una oveja.")
    expect(page.locator("#message")).to_contain_text("doesn't look like English")


START = {"seed": "Ada ran.", "pack": "films"}


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": START}, 200),
        ({"json": START, "headers": {"Host": "example.test"}}, 400),
        ({"json": START, "headers": {"Origin": "http://example.test"}}, 403),
        ({"content": b"{}", "headers": {"Content-Type": "text/plain"}}, 415),
        ({"json": {**START, "seed": "a" * MAX_REQUEST_BYTES}}, 413),
        ({"json": {**START, "pack": "stories/packs/tales"}}, 400),
        ({"json": {**START, "scorers": ["kenlm:file=README.md"]}}, 400),
        ({"json": {**START, "length": 10**6}}, 400),
        ({"json": [1]}, 400),
    ],
    ids=range(9),
)
def test_what_the_server_accepts(address, request_, status):
    assert httpx.post(f"{address}/api/start", timeout=60, trust_env=False, **request_).status_code == status
