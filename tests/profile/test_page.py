"""The page, in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import harrow
from support.profile_files import DURATION, HOST, Launch, Profile, report

pytestmark = pytest.mark.unsanitized  # the browser would inherit the sanitizers' runtime

FLOPS = "smsp__sass_thread_inst_executed_op_dadd_pred_on.sum"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, command):
    """Opens what the command writes, and fails the test if the page errs or loads anything."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.endswith("/out.html") or faults.append(request))

    def show(*arguments):
        command("profile", *arguments, "-o", "out.html")
        page.goto(Path("out.html").resolve().as_uri())
        return page

    yield show
    page.close()
    assert faults == []


def names(page, table):
    return page.locator(f"#{table} tbody td:first-child").all_text_contents()


def joined(save, **more):
    profile, launches = Profile().add("main", {HOST: 1.0}), []
    for region, kernel, amount in (("a", "slow", 8.0), ("a", "quick", 1.0), ("b", "middling", 4.0)):
        profile.kernel(f"main {region}", kernel, amount)
        metrics = {DURATION: amount * 1000, "dram__bytes.sum": 8000, **more}
        launches.append(Launch(kernel, nvtx=f"main {region}", metrics=metrics))
    return [save("run.cali", profile), "--ncu", save("run.ncu-rep", report(launches))]


def test_the_tree_collapses_and_is_searched(show, save):
    page = show(*joined(save))
    assert len(names(page, "tree")) == 9
    page.locator("#tree button.twisty").nth(2).click()
    assert names(page, "tree") == ["(whole run)", "main", "a", "b", "cudaLaunchKernel", "middling"]
    page.click("#collapse")
    assert names(page, "tree") == ["(whole run)", "main"]
    page.fill("#find", "QUICK")
    assert names(page, "tree") == ["(whole run)", "main", "a", "cudaLaunchKernel", "quick"]


def test_the_table_sorts_and_takes_more_columns(show, save):
    page = show(*joined(save))
    assert names(page, "table") == ["slow", "middling", "quick"]
    page.click("#table th:has-text('bandwidth') button")
    assert names(page, "table") == ["quick", "middling", "slow"]
    page.click("#table th:has-text('bandwidth') button")
    assert names(page, "table") == ["slow", "middling", "quick"]
    page.click("#table th:has-text('Name') button")
    assert names(page, "table") == ["middling", "quick", "slow"]
    page.select_option("#metric", "dram__bytes.sum (inc)")
    assert page.locator("#table tbody td:last-child").all_text_contents() == ["8 kB"] * 3


def test_bandwidth_bars_against_the_peak(show, save):
    save("stream.csv", "function,max_MB_per_sec\nCopy,16000\n")
    page = show(*joined(save), "--peak", "stream.csv")
    assert page.text_content("#chart-title") == "Bandwidth"
    widths = [float(bar.get_attribute("width")) for bar in page.locator("#chart rect").all()]
    assert [width / widths[0] for width in widths] == pytest.approx([1, 2, 8])
    assert "8 GB/s, 50%" in page.text_content("#chart")


def test_roofline(show, save):
    page = show(*joined(save, **{FLOPS: 16000}))
    assert page.text_content("#chart-title") == "Roofline"
    points = page.locator("#chart circle").all()
    assert len({point.get_attribute("cx") for point in points}) == 1
    slow, middling, quick = (float(point.get_attribute("cy")) for point in points)
    assert slow - quick == pytest.approx(3 * (slow - middling))
    assert points[0].text_content() == "a / slow\n2 Gflop/s at 1 GB/s"


def test_several_runs(show, save):
    files = [save(f"{n}.cali", Profile().add("main", {HOST: float(n)})) for n in (1, 3)]
    page = show(*files)
    assert "2 s" in page.text_content("#table")
    page.select_option("#sheet", "3.cali")
    assert "3 s" in page.text_content("#table")
    assert show(*files, "--compare").text_content("#table .worse") == "3×"


def test_names_stay_text(show, save):
    name = '<!--<script></script><img src=x onerror="console.log(1)">{{data}}&amp;'
    profile = Profile().add([name], {f"{name}.duration": 1.0}, kernel=name)
    metrics = {DURATION: 1.0, "dram__bytes.sum": 1, name: 1}
    launches = report([Launch(name, nvtx=[name], metrics=metrics), Launch(name, nvtx=[name] * 2)])
    page = show(save("<b>.cali", profile), "--ncu", save("r", launches))
    assert names(page, "tree") == ["(whole run)", name, name]
    page.click("#table .kernel")
    assert page.text_content("#detail-name") == name
    assert name in page.text_content("#notes")
    assert page.locator("img, b").count() == 0


def test_spread_and_heat_map(show, save):
    for index, seconds in enumerate((1.0, 2.0, 4.0)):
        save(f"runs/{index}.cali", Profile().add("a", {HOST: seconds}).add("b", {HOST: 1.0}))
    page = show("runs")
    low, middle, high, *steady = (
        float(point.get_attribute("cx")) for point in page.locator("#spread circle").all()
    )
    assert high - middle == pytest.approx(2 * (middle - low))
    assert steady == [middle] * 3
    cells = page.locator("#heat-map rect").all()
    assert [float(cell.get_attribute("fill-opacity")) for cell in cells] == [1, 0, 1, 0, 0, 0]
    assert page.text_content("#heat-map .above") == "runs/2.cali: 4 s, +100%"
    page.fill("#find", "b")
    assert page.locator("#heat-map rect").count() == 3


def test_model_curves_pass_through_their_points(show, save):
    for size in (2, 4, 8, 16, 32):
        save(f"runs/{size}.cali", Profile(size=size).add("main", {HOST: 1.0 + size}))
    page = show("runs", "--model", "size", "--predict", "32")
    curve = page.get_attribute("#models polyline", "points").split()
    heights = sorted(float(dot.get_attribute("cy")) for dot in page.locator("#models circle").all())
    assert [float(point.split(",")[1]) for point in curve[::-12]] == pytest.approx(heights)
    assert page.text_content("#table tbody td:last-child") == "1 + 1 * p"
    assert "main (100%)" in page.text_content("#conclusion")


def test_a_time_series_is_drawn(show, save):
    profile = Profile()
    for iteration, seconds in enumerate((1.0, 2.0, 4.0)):
        profile.add("main step", {"iteration#loop": iteration, HOST: seconds})
    page = show(save("run.cali", profile))
    assert page.locator("#time-series circle").all_text_contents() == ["0: 1 s", "1: 2 s", "2: 4 s"]


def test_it_shows_itself_in_a_notebook(browser, save):
    runs = harrow.profile.load(save("run.cali", Profile().add(['a"&lt;'], {HOST: 1.0})))
    page = browser.new_page()
    page.set_content(runs._repr_html_() + runs.html(statistics=True)._repr_html_())
    for frame in (page.frame_locator("iframe").first, page.frame_locator("iframe").last):
        assert frame.locator("#table tbody td").first.text_content() == 'a"&lt;'
    page.close()
